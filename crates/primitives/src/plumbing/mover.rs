//! Moving elements of any size, bit for bit.

use bytemuck::Pod;
use lanework_shaders::variants::{self, LARGEST_ELEMENT, Route};

use super::compile;
use crate::internal::UntypedSlice;
use crate::{Bindings, Error, Grid, Kernel, KernelCache, Length, Recorder, Result, Slice, Tiling};

#[derive(Clone, Debug)]
pub(crate) struct Mover {
    kernel: Kernel,
    tile: u32,
}

impl Mover {
    pub fn new<T: Pod>(kernels: &KernelCache, route: Route) -> Result<Self> {
        let size = size_of::<T>() as u64;
        if size == 0 {
            return Err(Error::invalid("element type", "it has no bytes"));
        }
        Error::check_limit(
            "the element's size",
            size,
            LARGEST_ELEMENT.into(),
            "lanework's largest element",
        )?;
        let variant = variants::mover(kernels.tuning(), size as u32, route);
        Ok(Self {
            kernel: compile(kernels, &variant, "move_elements")?,
            tile: variant.shape.tile(),
        })
    }

    /// Makes `moves` moves, by `indices` if the route has them.
    pub fn record<T: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (input, output): (Slice<'_, T>, Slice<'_, T>),
        indices: Option<Slice<'_, u32>>,
        moves: Length<'_>,
    ) -> Result<()> {
        let bindings = Bindings::new()
            .bind("input", movable("input", input)?)
            .bind("output", movable("output", output)?)
            .bind("sources", input.length())
            .bind("destinations", output.uncounted().length());
        let bindings = indices
            .into_iter()
            .fold(bindings, |all, indices| all.bind("indices", indices.uncounted()));
        self.kernel.record(rec, bindings, Grid::tiled(moves, Tiling::of(self.tile)))
    }

    pub fn copy<T: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        input: Slice<'_, T>,
        output: Slice<'_, T>,
    ) -> Result<()> {
        self.record(rec, (input, output), None, input.length())
    }
}

/// A slice as `wgsl/move` binds it: as its elements if they are whole words, and otherwise as words.
pub(crate) fn movable<'a, T: Pod>(name: &str, slice: Slice<'a, T>) -> Result<UntypedSlice<'a>> {
    if size_of::<T>().is_multiple_of(4) {
        return Ok(slice.uncounted().untyped());
    }
    // Bytes are addressed by a u32.
    let bytes = slice.untyped().word_range(name)?;
    Error::check_limit(
        format_args!("the size of `{name}`"),
        bytes.end - bytes.start,
        u32::MAX.into(),
        "4 GiB",
    )?;
    Ok(slice.cast::<u32>()?.untyped())
}
