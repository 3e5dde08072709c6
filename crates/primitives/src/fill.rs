use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_shaders::variants::{self, Route};

use crate::plumbing::{Arguments, Chunks, Mover, compile, traffic};
use crate::{Argument, Grid, Kernel, KernelCache, Recorder, Result, Slice, Tiling};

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
            self.mover.record(rec, (value.as_slice(), chunk), None, chunk.length())
        })
    }
}

/// Counts up through a slice, or through its counted part.
#[derive(Clone, Debug)]
pub struct Iota {
    kernel: Kernel,
    tile: u32,
}

impl Iota {
    /// Compiles it.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let variant = variants::iota(kernels.tuning());
        Ok(Self { kernel: compile(kernels, &variant, "iota")?, tile: variant.shape.tile() })
    }

    /// Writes `first`, `first + 1` and so on to `output`, wrapping.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        output: impl Into<Slice<'a, u32>>,
        first: u32,
    ) -> Result<()> {
        for_each_chunk(rec, "iota", output.into(), |rec, origin, chunk| {
            self.write(rec, chunk, [first.wrapping_add(origin), 1])
        })
    }

    /// Unlike a clear command, this stays in the compute pass, and shows in profiles.
    pub(crate) fn clear(&self, rec: &mut Recorder<'_>, output: Slice<'_, u32>) -> Result<()> {
        self.write(rec, output, [0, 0])
    }

    fn write(
        &self,
        rec: &mut Recorder<'_>,
        output: Slice<'_, u32>,
        first_and_step: [u32; 2],
    ) -> Result<()> {
        let grid = Grid::tiled(output, Tiling::of(self.tile));
        self.kernel.record(rec, (output, Argument::params(&first_and_step)), grid)
    }
}

fn for_each_chunk<T: Pod>(
    rec: &mut Recorder<'_>,
    label: &'static str,
    output: Slice<'_, T>,
    mut write: impl FnMut(&mut Recorder<'_>, u32, Slice<'_, T>) -> Result<()>,
) -> Result<()> {
    Arguments::default().maps(("output", output), ("output", output)).check(rec.gpu())?;
    let chunks = Chunks::new(rec.gpu(), output.capacity(), &[output.untyped()])?;
    rec.batch(label, traffic(output.length(), size_of::<T>()), |rec| {
        let mut ranges = (0..chunks.count()).map(|index| chunks.range(index));
        ranges.try_for_each(|range| write(rec, range.start as u32, output.slice(range)?))
    })
}
