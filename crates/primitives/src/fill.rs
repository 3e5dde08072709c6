use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::moves::Route;

use crate::plumbing::{Mover, for_each_chunk};
use crate::{KernelCache, Recorder, Result, Slice};

/// Sets every element of a slice, or of its counted part, to one value. Any `Pod` of up to 256 bytes.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let (fill, values) = (Fill::new(&kernels)?, gpu.zeroed(3)?);
/// gpu.run(|rec| fill.record(rec, values.slice(1..)?, 0.5f32))?;
/// assert_eq!(gpu.read(&values)?.wait()?, [0.0, 0.5, 0.5]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fill<T> {
    mover: Mover,
    element: PhantomData<fn(T)>,
}

impl<T: Pod> Fill<T> {
    /// Compiles a fill.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self { mover: Mover::new::<T>(kernels, Route::Fill)?, element: PhantomData })
    }

    /// Fills `output` with `value`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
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
