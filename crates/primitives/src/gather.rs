use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::moves::Route;

use crate::authoring::{Arguments, Chunks, check_room};
use crate::plumbing::{Mover, traffic};
use crate::{KernelCache, Recorder, Result, Slice};

/// `output[i] = input[indices[i]]`, so that one selection can serve many columns.
///
/// An index at or past the input's length gives an element of zero bytes. Elements are any `Pod` of
/// up to 256 bytes. `output` is in a buffer of its own. Past one binding, the indices are read again for
/// each half of one that `input` has.
#[derive(Clone, Debug)]
pub struct Gather<T> {
    mover: Mover,
    element: PhantomData<fn(T) -> T>,
}

impl<T: Pod> Gather<T> {
    /// Compiles a gather.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self { mover: Mover::new::<T>(kernels, Route::Gather)?, element: PhantomData })
    }

    /// Gathers an element for each index, and returns the part of `output` that is as long as `indices`.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Slice<'a, T>>,
        indices: impl Into<Slice<'a, u32>>,
        output: impl Into<Slice<'a, T>>,
    ) -> Result<Slice<'a, T>> {
        let (indices, output) = (indices.into(), output.into());
        let (input, written) = (input.into(), check_room("output", output, indices.capacity())?);
        record_moves(rec, (Route::Gather, &self.mover), (input, written), indices)?;
        output.with_length(indices.length())
    }
}

/// `output[indices[i]] = input[i]`.
///
/// An index at or past the output's capacity is skipped. Where indices repeat, a 4-byte element gets
/// one of the values, and an element of any other size may get a mix of them; which, may differ from
/// run to run. Elements are any `Pod` of up to 256 bytes. `output` is in a buffer of its own. Past one
/// binding, the input is read again for each half of one that `output` has.
#[derive(Clone, Debug)]
pub struct Scatter<T> {
    mover: Mover,
    element: PhantomData<fn(T) -> T>,
}

impl<T: Pod> Scatter<T> {
    /// Compiles a scatter.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self { mover: Mover::new::<T>(kernels, Route::Scatter)?, element: PhantomData })
    }

    /// Scatters `input` by `indices`, which has the same capacity. The shorter GPU length counts.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Slice<'a, T>>,
        indices: impl Into<Slice<'a, u32>>,
        output: impl Into<Slice<'a, T>>,
    ) -> Result<()> {
        let (input, mut indices) = (input.into(), indices.into());
        indices.untyped().check_capacity("indices", input.capacity())?;
        if indices.length().count().is_none() {
            indices = indices.with_length(input.length())?;
        }
        record_moves(rec, (Route::Scatter, &self.mover), (input, output.into()), indices)
    }
}

/// Takes each chunk of the indices with each chunk of the elements that they reach.
fn record_moves<T: Pod>(
    rec: &mut Recorder<'_>,
    (route, mover): (Route, &Mover),
    (input, output): (Slice<'_, T>, Slice<'_, T>),
    indices: Slice<'_, u32>,
) -> Result<()> {
    let arguments = Arguments::new().reads("input", input).reads("indices", indices);
    arguments.writes("output", output).check(rec.gpu())?;
    let gathers = route == Route::Gather;
    let (label, name, reached, in_order) = if gathers {
        ("gather", "input", input, output)
    } else {
        ("scatter", "output", output, input)
    };
    let moves = Chunks::new(
        rec.gpu(),
        "indices",
        indices.capacity(),
        &[indices.untyped(), in_order.untyped()],
    )?;
    let chunks = Chunks::new(rec.gpu(), name, reached.capacity(), &[reached.untyped()])?;
    rec.batch(label, traffic(indices.length(), 4 + 2 * size_of::<T>()), |rec| {
        for moves in moves.ranges() {
            let (indices, in_order) = (indices.slice(moves.clone())?, in_order.slice(moves)?);
            for range in chunks.ranges() {
                let (origin, reached) = (range.start, reached.slice(range)?);
                let slices = if gathers { (reached, in_order) } else { (in_order, reached) };
                mover.record(rec, slices, Some((indices, origin)), indices.length())?;
            }
        }
        Ok(())
    })
}
