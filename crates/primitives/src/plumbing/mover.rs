//! Moving elements of any size, bit for bit.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::moves::{self, Route};

use super::Deferred;
use crate::authoring::{LARGEST_ELEMENT, UntypedSlice};
use crate::{
    Argument, Bindings, Error, Grid, Kernel, KernelCache, Length, Recorder, Result, Slice, Tiling,
    parameters,
};

/// As in moves.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OriginParams {
    origin: u32,
}

parameters!(OriginParams { origin });

#[derive(Clone, Debug)]
pub(crate) struct Mover {
    kernel: Deferred<Kernel>,
}

impl Mover {
    pub fn new<T: Pod>(kernels: &KernelCache, route: Route) -> Result<Self> {
        let mover = Self::deferred::<T>(kernels, route)?;
        mover.kernel.get()?;
        Ok(mover)
    }

    /// One that is compiled when it is first used.
    pub fn deferred<T: Pod>(kernels: &KernelCache, route: Route) -> Result<Self> {
        let size = check_element_size(size_of::<T>())?;
        if size == 0 {
            return Err(Error::invalid("element type", "it has no bytes"));
        }
        let variant = moves::variant(kernels.tuning(), size, route);
        Ok(Self { kernel: Deferred::entry(kernels, &variant, "move_elements") })
    }

    /// Makes `moves` moves. If the route has `indices`, they come with that of the first element that they can reach.
    pub fn record<T: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (input, output): (Slice<'_, T>, Slice<'_, T>),
        indices: Option<(Slice<'_, u32>, usize)>,
        moves: Length<'_>,
    ) -> Result<()> {
        let bindings = Bindings::new()
            .bind("input", movable("input", input)?)
            .bind("output", movable("output", output)?)
            .bind("sources", input.length())
            .bind("destinations", output.uncounted().length());
        let params = OriginParams { origin: indices.map_or(0, |(_, origin)| origin as u32) };
        let bindings = indices.into_iter().fold(bindings, |all, (indices, _)| {
            all.bind("indices", indices.uncounted())
                .bind("origin_params", Argument::checked_params(&params))
        });
        let tiling = Tiling::of(self.kernel.variant().shape.tile());
        self.kernel.get()?.record(rec, bindings, Grid::tiled(moves, tiling))
    }
}

/// `size`, if elements can be so large.
pub(crate) fn check_element_size(size: usize) -> Result<u32> {
    let (limit, name) = (LARGEST_ELEMENT.into(), "lanework's largest element");
    Error::check_limit("the element's size", size as u64, limit, name).map(|()| size as u32)
}

/// Shaders address the bytes of elements that are not whole words by a u32.
pub(crate) fn check_addressable(name: &str, bytes: u64) -> Result<()> {
    Error::check_limit(format_args!("the size of `{name}`"), bytes, u32::MAX.into(), "4 GiB")
}

/// A slice as moves/elements.wgsl binds it: as its elements if they are whole words, and otherwise as words.
fn movable<'a, T: Pod>(name: &str, slice: Slice<'a, T>) -> Result<UntypedSlice<'a>> {
    if size_of::<T>().is_multiple_of(4) {
        return Ok(slice.uncounted().untyped());
    }
    let bytes = slice.untyped().word_range(name)?;
    check_addressable(name, bytes.end - bytes.start)?;
    Ok(slice.uncounted().cast::<u32>()?.untyped())
}
