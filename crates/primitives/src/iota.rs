use crate::plumbing::{compile, for_each_chunk};
use crate::{Argument, Grid, Kernel, KernelCache, Recorder, Result, Slice, Tiling, parameters};
use bytemuck::{Pod, Zeroable};

/// As in iota.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sequence {
    first: u32,
    step: u32,
}

parameters!(Sequence { first, step });

/// Counts up through a slice, or through its counted part.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let (iota, ids) = (Iota::new(&kernels)?, gpu.zeroed(3)?);
/// gpu.run(|rec| iota.record(rec, &ids, 10))?;
/// assert_eq!(gpu.read(&ids)?.wait()?, [10, 11, 12]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Iota {
    kernel: Kernel,
    tile: u32,
}

impl Iota {
    /// Compiles it.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let variant = lanework_recipes::iota::variant(kernels.tuning());
        Ok(Self { kernel: compile(kernels, &variant, "iota")?, tile: variant.shape.tile() })
    }

    /// Writes `first`, `first + 1` and so on to `output`, wrapping.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        output: impl Into<Slice<'a, u32>>,
        first: u32,
    ) -> Result<()> {
        for_each_chunk(rec, "iota", output.into(), |rec, origin, chunk| {
            self.write(rec, chunk, Sequence { first: first.wrapping_add(origin), step: 1 })
        })
    }

    /// Unlike a clear command, this stays in the compute pass, and shows in profiles.
    pub(crate) fn clear(&self, rec: &mut Recorder<'_>, output: Slice<'_, u32>) -> Result<()> {
        self.write(rec, output, Sequence { first: 0, step: 0 })
    }

    fn write(
        &self,
        rec: &mut Recorder<'_>,
        output: Slice<'_, u32>,
        sequence: Sequence,
    ) -> Result<()> {
        let grid = Grid::tiled(output, Tiling::of(self.tile));
        self.kernel.record(rec, (output, Argument::checked_params(&sequence)), grid)
    }
}
