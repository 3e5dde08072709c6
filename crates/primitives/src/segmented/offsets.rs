use std::marker::PhantomData;

use lanework_recipes::search;

use crate::authoring::element_type;
use crate::plumbing::{Reader, compile};
use crate::{Element, Grid, Input, Kernel, KernelCache, Map, Recorder, Result, Slice, Tiling};

/// Finds where each cell begins among items that are sorted by cell: the ranges of a grid or of a screen's tiles,
/// empty ones too. The result suits [`Segments::offsets`](crate::Segments::offsets).
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let find = SegmentOffsets::new(&KernelCache::new(&gpu))?;
/// let (cells, offsets) = (gpu.upload(&[0, 0, 2, 2, 2])?, gpu.zeroed(4 + 1)?);
/// gpu.run(|rec| find.record(rec, &cells, &offsets))?;
/// assert_eq!(gpu.read(&offsets)?.wait()?, [0, 2, 2, 5, 5]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Items past the last cell** lie after the last offset. Items that are not sorted give offsets that still never
///   fall, and never pass their length.
/// - **Aliasing:** `offsets` is in another buffer than `input`.
/// - **Size:** each slice fits one binding.
/// - **Scratch:** none.
#[derive(Clone, Debug)]
pub struct SegmentOffsets<In = u32> {
    reader: Reader,
    find_offsets: Kernel,
    tile: u32,
    item: PhantomData<fn(In)>,
}

impl SegmentOffsets {
    /// Compiles it for items that are their own cells.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Self::mapped(kernels, Map::wgsl("item"))
    }
}

impl<In: Element> SegmentOffsets<In> {
    /// Compiles it for items whose cells `cell` gives, such as the top bits of a key.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn mapped(kernels: &KernelCache, cell: Map<In, u32>) -> Result<Self> {
        let variant = search::cell_offsets(kernels.tuning(), &element_type::<In>()?, &cell.source);
        let find_offsets = compile(kernels, &variant, "find_offsets")?;
        let reader = Reader::new(kernels, &variant, None)?;
        Ok(Self { reader, find_offsets, tile: variant.shape.tile(), item: PhantomData })
    }

    /// Sets `offsets[c]` to the number of items in cells before `c`, so n cells take n + 1. Returns `offsets`, of
    /// which only the counted part is written if it has a GPU length.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, In>>,
        offsets: impl Into<Slice<'a, u32>>,
    ) -> Result<Slice<'a, u32>> {
        let (input, offsets) = (self.reader.accept(input.into())?, offsets.into());
        (input.extras()?.reads("input", input.slice).writes("offsets", offsets))
            .follows(offsets.length())
            .check(rec.gpu())?
            .check_fits_bindings(rec.gpu())?;
        let bindings = (input.bindings().bind("input", input.slice.uncounted()))
            .bind("items", input.slice.length())
            .bind("output", offsets);
        let grid = Grid::tiled(offsets, Tiling::of(self.tile));
        rec.batch("segment_offsets", None, |rec| {
            let read = self.reader.bind(rec, &input, &(0..input.slice.capacity()))?;
            self.find_offsets.record(rec, read.bind(bindings), grid)
        })?;
        Ok(offsets)
    }
}
