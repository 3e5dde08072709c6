//! Cutting slices that are larger than one storage binding.

use std::ops::Range;

use bytemuck::Pod;

use super::{Arguments, traffic};
use crate::internal::UntypedSlice;
use crate::{Error, Gpu, Recorder, Result, Slice};

/// Compaction's dispatches grow with the square of this.
const MOST_CHUNKS: u64 = 256;
/// Shaders round lengths up and add offsets to them, which must not wrap a `u32`.
const MOST_ELEMENTS: u64 = 1 << 31;

/// Equal ranges of an input, any two of which fit a binding together.
#[derive(Clone, Copy)]
pub(crate) struct Chunks {
    len: usize,
    /// The elements in each but the last.
    pub size: usize,
}

impl Chunks {
    /// Chunks of `len` elements that suit all of `slices`. There is just one if they fit as they are.
    pub fn new(gpu: &Gpu, len: usize, slices: &[UntypedSlice<'_>]) -> Result<Self> {
        if slices.iter().all(|slice| check_fits_binding(gpu, "", slice).is_ok()) {
            return Ok(Self { len, size: len.max(1) });
        }
        let half_a_binding = |slice: &UntypedSlice<'_>| {
            let size = slice.element_size();
            let bytes = gpu
                .limits()
                .max_storage_buffer_binding_size
                .saturating_sub(longest_lead(gpu, size));
            (bytes / size).min(MOST_ELEMENTS) / 2
        };
        // Whole words of a bit mask.
        let size = slices.iter().map(half_a_binding).min().unwrap_or(0).max(32) / 32 * 32;
        let name = "256 halves of max_storage_buffer_binding_size";
        Error::check_limit("the length of `input`", len as u64, MOST_CHUNKS * size, name)?;
        Ok(Self { len, size: size as usize })
    }

    /// An empty input is one empty chunk.
    pub fn count(&self) -> usize {
        self.len.div_ceil(self.size).max(1)
    }

    pub fn range(&self, index: usize) -> Range<usize> {
        index * self.size..(index + 1).saturating_mul(self.size).min(self.len)
    }

    /// `ChunkParams` in input/chunk.wgsl.
    pub fn params(range: &Range<usize>, lead: usize) -> [u32; 3] {
        [range.start as u32, range.len() as u32, lead as u32]
    }
}

/// A binding begins on both the device's alignment and an element, so up to this many bytes early.
fn longest_lead(gpu: &Gpu, element_size: u64) -> u64 {
    let alignment = u64::from(gpu.limits().min_storage_buffer_offset_alignment);
    element_size * (alignment >> element_size.trailing_zeros().min(alignment.trailing_zeros()))
}

pub(crate) fn check_fits_binding(gpu: &Gpu, name: &str, slice: &UntypedSlice<'_>) -> Result<()> {
    let (limits, bytes) = (gpu.limits(), slice.byte_range());
    let is_aligned = bytes.start.is_multiple_of(limits.min_storage_buffer_offset_alignment.into());
    let lead = if is_aligned { 0 } else { longest_lead(gpu, slice.element_size()) };
    let (limit, len) =
        (limits.max_storage_buffer_binding_size.saturating_sub(lead), slice.length().capacity());
    let size = (bytes.end - bytes.start).next_multiple_of(4);
    Error::check_limit(
        format_args!("the size of `{name}`"),
        size,
        limit,
        "max_storage_buffer_binding_size",
    )?;
    Error::check_limit(
        format_args!("the length of `{name}`"),
        len as u64,
        MOST_ELEMENTS,
        "2^31 elements a binding",
    )
}

/// Records a job that only writes. `write` gets the index of each chunk's first element, and the chunk.
pub(crate) fn for_each_chunk<T: Pod>(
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
