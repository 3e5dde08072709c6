//! Cutting slices that are larger than one storage binding.

use std::ops::Range;

use super::UntypedSlice;
use crate::{Error, Gpu, Result};

/// Some work takes a dispatch for each pair of chunks.
const MOST_CHUNKS: u64 = 256;
/// Shaders round lengths up and add offsets to them, which must not wrap a `u32`.
const MOST_ELEMENTS: u64 = 1 << 31;

/// Equal ranges of an input that is larger than one storage binding, any two of which fit one together.
///
/// ```
/// # use lanework_kernel::{authoring::*, *};
/// # let gpu = Gpu::new_blocking()?;
/// let input = gpu.zeroed::<u32>(1000)?;
/// let chunks = Chunks::new(&gpu, "input", input.len(), &[input.as_slice().untyped()])?;
/// assert_eq!((chunks.count(), chunks.range(0)), (1, 0..1000));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Chunks {
    len: usize,
    size: usize,
}

impl Chunks {
    /// Chunks of `len` elements that suit all of `slices`. There is just one if they fit as they are,
    /// and more than 256 are an error about the argument `name`.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] for too many, or for an element that no chunk can hold.
    pub fn new(gpu: &Gpu, name: &str, len: usize, slices: &[UntypedSlice<'_>]) -> Result<Self> {
        if slices.iter().all(|slice| check_fits_binding(gpu, "", slice).is_ok()) {
            return Ok(Self { len, size: len.max(1) });
        }
        let half_a_binding = |slice: &UntypedSlice<'_>| {
            let size = slice.element_size().max(1);
            let bytes = gpu
                .limits()
                .max_storage_buffer_binding_size
                .saturating_sub(longest_lead(gpu, size));
            (bytes / size).min(MOST_ELEMENTS) / 2
        };
        // Whole words of a bit mask.
        let size = slices.iter().map(half_a_binding).min().unwrap_or(0).max(32) / 32 * 32;
        let limit_name = "256 halves of max_storage_buffer_binding_size";
        Error::check_limit(
            format_args!("the length of `{name}`"),
            len as u64,
            MOST_CHUNKS * size,
            limit_name,
        )?;
        Ok(Self { len, size: size as usize })
    }

    /// The same with no more than `most` elements in each, as when scratch for one must fit a binding.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] if that makes too many.
    pub fn at_most(self, name: &str, most: usize) -> Result<Self> {
        if self.size <= most {
            return Ok(self);
        }
        // Any two must still fit together.
        let size = if self.count() == 1 { most.min(self.size / 2) } else { most }.max(32) / 32 * 32;
        let (len, limit) = (self.len as u64, MOST_CHUNKS * size as u64);
        Error::check_limit(format_args!("the length of `{name}`"), len, limit, "256 chunks")?;
        Ok(Self { size, ..self })
    }

    /// The elements in each but the last: a multiple of 32, if there is more than one.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many there are. An empty input is one empty chunk.
    pub fn count(&self) -> usize {
        self.len.div_ceil(self.size).max(1)
    }

    /// The elements of one of them, for [`Slice::slice`](crate::Slice::slice). Empty past the last.
    pub fn range(&self, index: usize) -> Range<usize> {
        let start_of = |index: usize| index.saturating_mul(self.size).min(self.len);
        start_of(index)..start_of(index.saturating_add(1))
    }

    /// Every range, in order.
    pub fn ranges(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.count()).map(move |index| self.range(index))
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
