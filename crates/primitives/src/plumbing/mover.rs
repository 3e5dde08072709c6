//! Moving elements of any size, bit for bit.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::moves::{self, Route};

use super::{BoundColumns, Deferred};
use crate::authoring::{Column, LARGEST_ELEMENT, UntypedSlice};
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

/// What is moved from or to.
#[derive(Clone, Copy)]
pub(crate) struct Elements<'a> {
    pub column: Column<'a>,
    pub length: Length<'a>,
}

impl Elements<'_> {
    pub fn within(self, range: Range<usize>) -> Self {
        Self { column: self.column.within(range.clone()), length: self.length.within(range) }
    }
}

impl<'a, T: Pod> From<Slice<'a, T>> for Elements<'a> {
    fn from(slice: Slice<'a, T>) -> Self {
        Self { column: Column::of("slice", slice), length: slice.length() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Mover {
    kernel: Deferred<Kernel>,
}

impl Mover {
    pub fn new<T: Pod>(kernels: &KernelCache, route: Route) -> Result<Self> {
        Self::deferred(kernels, 8 * check_element_size(size_of::<T>())?, route)?.compiled()
    }

    /// One for elements of so many `bits`, that is compiled when it is first used.
    pub fn deferred(kernels: &KernelCache, bits: u32, route: Route) -> Result<Self> {
        let variant = match bits {
            0 => return Err(Error::invalid("element type", "it has no bytes")),
            1..=16 => moves::of_bits(kernels.tuning(), bits, route),
            _ => moves::variant(kernels.tuning(), bits / 8, route),
        };
        Ok(Self { kernel: Deferred::entry(kernels, &variant, "move_elements") })
    }

    pub fn compiled(self) -> Result<Self> {
        self.kernel.get()?;
        Ok(self)
    }

    /// Makes `moves` moves. If the route has `indices`, they come with that of the first element that they can reach.
    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        (input, output): (Elements<'_>, Elements<'_>),
        indices: Option<(Slice<'_, u32>, usize)>,
        moves: Length<'_>,
    ) -> Result<()> {
        let mut bindings = (Bindings::new().bind("sources", input.length))
            .bind("destinations", Length::from(output.length.capacity()));
        let mut columns = BoundColumns::default();
        for (name, module, Elements { column, .. }) in
            [("input", "source", input), ("output", "destination", output)]
        {
            match column.element_bits() {
                ..=16 => columns.add(module, column, 0)?,
                _ => bindings = bindings.bind(name, movable(name, column.untyped())?),
            }
        }
        let params = OriginParams { origin: indices.map_or(0, |(_, origin)| origin as u32) };
        let bindings = indices.into_iter().fold(columns.bind(bindings), |all, (indices, _)| {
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
fn movable<'a>(name: &str, slice: UntypedSlice<'a>) -> Result<UntypedSlice<'a>> {
    if slice.element_size().is_multiple_of(4) {
        return Ok(slice);
    }
    let Range { start, end } = slice.word_range(name)?;
    check_addressable(name, end - start)?;
    Ok(Slice::<u32>::from_raw(slice.buffer(), start, ((end - start) / 4) as usize)?.untyped())
}
