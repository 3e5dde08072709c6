//! The dispatches of transform/transform.wgsl.

use bytemuck::Pod;
use lanework_recipes::engine::Source;
use lanework_recipes::{USERS_MODULE, Variant, transform};

use super::{ChunkParams, compile};
use crate::authoring::{Chunks, ElementType, is_in_place};
use crate::{
    Argument, Bindings, Fragment, Grid, Kernel, KernelCache, Recorder, Result, Slice, Tiling,
};

#[derive(Clone, Debug)]
pub(crate) struct Mapper {
    kernel: Kernel,
    tile: u32,
}

impl Mapper {
    pub fn new(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        Ok(Self { kernel: compile(kernels, variant, "transform")?, tile: variant.shape.tile() })
    }

    /// One that writes apart from its input.
    pub fn of(kernels: &KernelCache, types: [&ElementType; 2], map: &Fragment) -> Result<Self> {
        Self::new(kernels, &transform::variant(kernels.tuning(), types, map, Source::Separate))
    }

    /// The same, for a map whose text may name the struct of an `other` element.
    pub fn seeing(
        kernels: &KernelCache,
        types: [&ElementType; 2],
        map: &Fragment,
        other: &ElementType,
    ) -> Result<Self> {
        let mut variant = transform::variant(kernels.tuning(), types, map, Source::Separate);
        variant.program = variant.program.with_element("other", other);
        Self::new(kernels, &variant)
    }

    /// Whether the user's WGSL has a use for what a call binds under `name`.
    pub fn takes(&self, name: &str) -> bool {
        self.kernel.takes(USERS_MODULE, name)
    }

    /// `users` is what the user's WGSL binds.
    pub fn record<In: Pod, Out: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        users: &Bindings<'_>,
        (input, output): (Slice<'_, In>, Slice<'_, Out>),
    ) -> Result<()> {
        let (length, slices) = (input.length(), [input.untyped(), output.untyped()]);
        Chunks::new(rec.gpu(), "input", input.capacity(), &slices)?.ranges().try_for_each(|range| {
            // A difference looks one item back. Two keep an f16 chunk on 4 bytes.
            let lead = range.start.min(2);
            let params = ChunkParams::of(&range).after(lead);
            let mut bindings =
                (users.clone().bind("output", output.uncounted().slice(range.clone())?))
                    .bind("chunk_params", Argument::checked_params(&params));
            if !is_in_place(input, output) {
                bindings =
                    bindings.bind("input", input.uncounted().slice(range.start - lead..range.end)?);
            }
            self.kernel.record(
                rec,
                bindings,
                Grid::tiled(length.within(range), Tiling::of(self.tile)),
            )
        })
    }
}
