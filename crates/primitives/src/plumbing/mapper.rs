//! The dispatches of transform/transform.wgsl.

use bytemuck::Pod;
use lanework_recipes::engine::Source;
use lanework_recipes::{USERS_MODULE, Variant, transform};

use super::{ChunkParams, Output, Passes, Reader, compile};
use crate::authoring::{ElementType, is_in_place};
use crate::{
    Argument, Bindings, Fragment, Grid, Input, Kernel, KernelCache, Recorder, Result, Tiling,
};

#[derive(Clone, Debug)]
pub(crate) struct Mapper {
    kernels: Passes<Kernel>,
    pub reader: Reader,
    tile: u32,
}

impl Mapper {
    pub fn new(kernels: &KernelCache, variant: &Variant, result: &ElementType) -> Result<Self> {
        Ok(Self {
            kernels: Passes::new(variant.clone(), result, |pass| {
                compile(kernels, &pass, "transform")
            })?,
            reader: Reader::new(kernels, variant, None)?,
            tile: variant.shape.tile(),
        })
    }

    /// One that writes apart from its input.
    pub fn of(kernels: &KernelCache, types: [&ElementType; 2], map: &Fragment) -> Result<Self> {
        Self::new(
            kernels,
            &transform::variant(kernels.tuning(), types, map, Source::Separate),
            types[1],
        )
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
        Self::new(kernels, &variant, types[1])
    }

    /// Whether the user's WGSL has a use for what a call binds under `name`.
    pub fn takes(&self, name: &str) -> bool {
        self.kernels.first().takes(USERS_MODULE, name)
    }

    /// `users` is what the user's WGSL binds.
    pub fn record<In: Pod, Out: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        users: &Bindings<'_>,
        (input, output): (&Input<'_, '_, In>, &Output<'_, Out>),
    ) -> Result<()> {
        let items = input.slice;
        for range in self.reader.chunks(rec.gpu(), ("input", input), &output.slices())?.ranges() {
            // A difference looks one item back. Two keep an f16 chunk on 4 bytes.
            let lead = range.start.min(2);
            let (params, read) =
                (ChunkParams::of(&range).after(lead), self.reader.bind(rec, input, &range)?);
            let mut bindings =
                (read.bind(users.clone()).bind("output", output.slice.slice(range.clone())?))
                    .bind("chunk_params", Argument::checked_params(&params));
            if !is_in_place(items, output.slice) {
                bindings =
                    bindings.bind("input", items.uncounted().slice(range.start - lead..range.end)?);
            }
            let grid = Grid::tiled(items.length().within(range.clone()), Tiling::of(self.tile));
            self.kernels.record(
                rec,
                (output, &range),
                (bindings, None),
                |rec, kernel, bindings| kernel.record(rec, bindings, grid),
            )?;
        }
        Ok(())
    }
}
