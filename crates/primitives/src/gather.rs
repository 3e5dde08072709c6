use std::marker::PhantomData;
use std::slice::from_ref;

use bytemuck::Pod;
use lanework_recipes::moves::Route;

use crate::authoring::{Arguments, Chunks, Column, check_room};
use crate::plumbing::{Elements, Mover, traffic};
use crate::{Columns, KernelCache, Length, Recorder, Result, Slice, Table};

/// `output[i] = input[indices[i]]`, so that one selection can serve many columns.
///
/// An index at or past the input's length gives an element of zero bytes. Elements are any `Pod` of
/// up to 256 bytes. `output` is in a buffer of its own. Past one binding, the indices are read again for
/// each half of one that `input` has.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let gather = Gather::new(&kernels)?;
/// let (values, indices, output) = (gpu.upload(&[10u32, 20, 30])?, gpu.upload(&[2, 0])?, gpu.zeroed(2)?);
/// gpu.run(|rec| gather.record(rec, &values, &indices, &output))?;
/// assert_eq!(gpu.read(&output)?.wait()?, [30, 10]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gather<T> {
    mover: Mover,
    element: PhantomData<fn(T) -> T>,
}

impl<T: Pod> Gather<T> {
    /// Compiles a gather.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self { mover: Mover::new::<T>(kernels, Route::Gather)?, element: PhantomData })
    }

    /// Gathers an element for each index, and returns the part of `output` that is as long as `indices`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Slice<'a, T>>,
        indices: impl Into<Slice<'a, u32>>,
        output: impl Into<Slice<'a, T>>,
    ) -> Result<Slice<'a, T>> {
        let (indices, output) = (indices.into(), output.into());
        let (input, written) = (input.into(), check_room("output", output, indices.capacity())?);
        let sides = (Side::of("input", input), Side::of("output", written));
        record_moves(rec, (Route::Gather, from_ref(&self.mover)), sides, indices)?;
        output.with_length(indices.length())
    }
}

/// `output[indices[i]] = input[i]`.
///
/// An index at or past the output's capacity is skipped. Where indices repeat, a 4-byte element gets
/// one of the values, and an element of any other size may get a mix of them; which, may differ from
/// run to run. Elements are any `Pod` of up to 256 bytes. `output` is in a buffer of its own. Past one
/// binding, the input is read again for each half of one that `output` has.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let scatter = Scatter::new(&kernels)?;
/// let (values, indices, output) = (gpu.upload(&[10u32, 20])?, gpu.upload(&[2, 0])?, gpu.zeroed(3)?);
/// gpu.run(|rec| scatter.record(rec, &values, &indices, &output))?;
/// assert_eq!(gpu.read(&output)?.wait()?, [20, 0, 10]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scatter<T> {
    mover: Mover,
    element: PhantomData<fn(T) -> T>,
}

impl<T: Pod> Scatter<T> {
    /// Compiles a scatter.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self { mover: Mover::new::<T>(kernels, Route::Scatter)?, element: PhantomData })
    }

    /// Scatters `input` by `indices`, which has the same capacity. The shorter GPU length counts.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Slice<'a, T>>,
        indices: impl Into<Slice<'a, u32>>,
        output: impl Into<Slice<'a, T>>,
    ) -> Result<()> {
        let input = input.into();
        let indices = scattering(indices.into(), input.length())?;
        let sides = (Side::of("input", input), Side::of("output", output.into()));
        record_moves(rec, (Route::Scatter, from_ref(&self.mover)), sides, indices)
    }
}

/// One side of a gather or a scatter: a slice, or the columns of a table.
pub(crate) struct Side<'a>(pub Vec<Column<'a>>, pub Length<'a>);

impl<'a> Side<'a> {
    pub fn of<T: Pod>(name: &'a str, slice: Slice<'a, T>) -> Self {
        Self(vec![Column::of(name, slice)], slice.length())
    }
}

impl<'a, T: Table> From<&Columns<'a, T>> for Side<'a> {
    fn from(columns: &Columns<'a, T>) -> Self {
        Self(columns.each().1.to_vec(), columns.length())
    }
}

/// The indices of a scatter of `moved`, with the length to launch over.
pub(crate) fn scattering<'a>(indices: Slice<'a, u32>, moved: Length<'a>) -> Result<Slice<'a, u32>> {
    indices.untyped().check_capacity("indices", moved.capacity())?;
    if indices.length().count().is_some() { Ok(indices) } else { indices.with_length(moved) }
}

/// Moves each column by its own of the `movers`: each chunk of the indices with each chunk of what they reach.
pub(crate) fn record_moves(
    rec: &mut Recorder<'_>,
    (route, movers): (Route, &[Mover]),
    (input, output): (Side<'_>, Side<'_>),
    indices: Slice<'_, u32>,
) -> Result<()> {
    let arguments =
        Arguments::new().reads_columns(&input.0).follows(input.1).reads("indices", indices);
    arguments.writes_columns(&output.0).check(rec.gpu())?;
    let gathers = route == Route::Gather;
    let (label, reached, in_order) =
        if gathers { ("gather", &input, &output) } else { ("scatter", &output, &input) };
    let bytes: u64 = input.0.iter().map(|column| 4 + column.element_bits() / 4).sum();
    rec.batch(label, traffic(indices.length(), bytes as usize), |rec| {
        for (at, mover) in movers.iter().enumerate() {
            let [reached, in_order] =
                [reached, in_order].map(|side| Elements { column: side.0[at], length: side.1 });
            let slices = [indices.untyped(), in_order.column.untyped()];
            let (name, len) = (reached.column.name(), reached.length.capacity());
            let chunks = Chunks::new(rec.gpu(), name, len, &[reached.column.untyped()])?
                .at_most(name, 1 << 31)?;
            for moves in Chunks::new(rec.gpu(), "indices", indices.capacity(), &slices)?.ranges() {
                let (indices, in_order) = (indices.slice(moves.clone())?, in_order.within(moves));
                for range in chunks.ranges() {
                    let (origin, reached) = (range.start, reached.within(range));
                    let sides = if gathers { (reached, in_order) } else { (in_order, reached) };
                    mover.record(rec, sides, Some((indices, origin)), indices.length())?;
                }
            }
        }
        Ok(())
    })
}
