use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::moves::Route;

use crate::plumbing::{Mover, for_each_chunk};
use crate::{KernelCache, Recorder, Result, Slice};

/// Sets every element of a slice, or of its counted part, to one value. Any `Pod` of up to 256 bytes.
#[derive(Clone, Debug)]
pub struct Fill<T> {
    mover: Mover,
    element: PhantomData<fn(T)>,
}

impl<T: Pod> Fill<T> {
    /// Compiles a fill.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self { mover: Mover::new::<T>(kernels, Route::Fill)?, element: PhantomData })
    }

    /// Fills `output` with `value`.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        output: impl Into<Slice<'a, T>>,
        value: T,
    ) -> Result<()> {
        let value = rec.constant(&[value])?;
        for_each_chunk(rec, "fill", output.into(), |rec, _, chunk| {
            self.mover.record(rec, (value.as_slice().into(), chunk.into()), None, chunk.length())
        })
    }
}
