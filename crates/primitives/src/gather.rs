use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::moves::Route;

use crate::authoring::{Arguments, check_room};
use crate::plumbing::{Mover, traffic};
use crate::{KernelCache, Recorder, Result, Slice};

/// `output[i] = input[indices[i]]`, so that one selection can serve many columns.
///
/// An index at or past the input's length gives an element of zero bytes. Elements are any `Pod` of
/// up to 256 bytes. `output` is in a buffer of its own, and each slice fits one binding.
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
        check_room("output", output, indices.capacity())?;
        record_moves(rec, "gather", &self.mover, (input.into(), output), indices)?;
        output.with_length(indices.length())
    }
}

/// `output[indices[i]] = input[i]`.
///
/// An index at or past the output's capacity is skipped. Where indices repeat, a 4-byte element gets
/// one of the values, and an element of any other size may get a mix of them; which, may differ from
/// run to run. Elements are any `Pod` of up to 256 bytes. `output` is in a buffer of its own, and each
/// slice fits one binding.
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
        record_moves(rec, "scatter", &self.mover, (input, output.into()), indices)
    }
}

fn record_moves<T: Pod>(
    rec: &mut Recorder<'_>,
    label: &'static str,
    mover: &Mover,
    (input, output): (Slice<'_, T>, Slice<'_, T>),
    indices: Slice<'_, u32>,
) -> Result<()> {
    Arguments::new()
        .reads("input", input)
        .reads("indices", indices)
        .writes("output", output)
        .check(rec.gpu())?;
    rec.batch(label, traffic(indices.length(), 4 + 2 * size_of::<T>()), |rec| {
        mover.record(rec, (input, output), Some(indices), indices.length())
    })
}
