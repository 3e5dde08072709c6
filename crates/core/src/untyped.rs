use std::ops::Range;

use crate::device::GpuId;
use crate::{Error, Length, Result, wgpu};

/// A [`Slice`](crate::Slice) whose element type is known only by its size, for layers that handle
/// slices of many types together.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let values = gpu.zeroed::<u16>(8)?;
/// let untyped = values.slice(2..6)?.untyped();
/// assert_eq!((untyped.element_size(), untyped.byte_range()), (2, 4..12));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct UntypedSlice<'a> {
    buffer: &'a wgpu::Buffer,
    owner: Option<GpuId>,
    offset: u64,
    element_size: u64,
    length: Length<'a>,
    /// The slice ends its buffer, and the bytes up to the next multiple of 4 are padding.
    padded: bool,
}

/// The size of `len` elements. It saturates, so an overflow fails the next limit check.
pub(crate) fn bytes_of<T>(len: usize) -> u64 {
    (len as u64).saturating_mul(size_of::<T>() as u64)
}

impl<'a> UntypedSlice<'a> {
    pub(crate) fn of<T>(buffer: &'a wgpu::Buffer, offset: u64, len: usize) -> Self {
        let element_size = size_of::<T>() as u64;
        Self { buffer, owner: None, offset, element_size, length: len.into(), padded: false }
    }

    /// All the whole elements of a raw buffer.
    #[doc(hidden)]
    pub fn whole(buffer: &'a wgpu::Buffer, element_size: u64) -> Self {
        let len = usize::try_from(buffer.size() / element_size).unwrap_or(usize::MAX);
        Self { element_size, ..Self::of::<u8>(buffer, 0, len) }
    }

    pub(crate) fn owned_by(self, owner: GpuId, padded: bool) -> Self {
        Self { owner: Some(owner), padded, ..self }
    }

    pub(crate) fn owner(&self) -> Option<GpuId> {
        self.owner
    }

    pub(crate) fn with_length(self, length: Length<'a>) -> Self {
        Self { length, ..self }
    }

    /// The same start, as `length` elements of `T`.
    pub(crate) fn recast<T>(self, length: Length<'a>) -> Self {
        Self { element_size: size_of::<T>() as u64, length, ..self }
    }

    /// The buffer that the slice lies in.
    pub fn buffer(&self) -> &'a wgpu::Buffer {
        self.buffer
    }

    /// The size of one element in bytes.
    pub fn element_size(&self) -> u64 {
        self.element_size
    }

    /// The number of elements.
    pub fn length(&self) -> Length<'a> {
        self.length
    }

    /// The bytes of the buffer that the slice covers at its capacity.
    pub fn byte_range(&self) -> Range<u64> {
        self.offset..self.offset + self.length.capacity() as u64 * self.element_size
    }

    /// The elements in `range`, cut short where the slice ends.
    #[must_use]
    pub fn within(self, range: Range<usize>) -> Self {
        let capacity = self.length.capacity();
        Self {
            offset: self.offset + range.start.min(capacity) as u64 * self.element_size,
            padded: self.padded && range.end >= capacity,
            length: self.length.within(range),
            ..self
        }
    }

    /// The slice at its capacity, with no GPU length.
    #[must_use]
    pub fn uncounted(self) -> Self {
        self.with_length(self.length.capacity().into())
    }

    /// Whether the two have a byte in common.
    pub fn overlaps(&self, other: &UntypedSlice<'_>) -> bool {
        let (ours, theirs) = (self.byte_range(), other.byte_range());
        self.buffer == other.buffer && ours.start.max(theirs.start) < ours.end.min(theirs.end)
    }

    /// Checks that the capacity is exactly `needed`.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], about `argument`.
    pub fn check_capacity(&self, argument: &str, needed: usize) -> Result<()> {
        match self.length.capacity() {
            len if len == needed => Ok(()),
            len => Err(Error::Length { argument: argument.to_owned(), len, needed }),
        }
    }

    /// [`byte_range`](Self::byte_range) as whole 4-byte words, which is all that wgpu can write.
    /// Fails if those words would hold a neighbour's bytes.
    ///
    /// # Errors
    ///
    /// [`Error::Misaligned`], about `argument`.
    pub fn word_range(&self, argument: &str) -> Result<Range<u64>> {
        let Range { start, end } = self.byte_range();
        let end = if self.padded { end.next_multiple_of(4) } else { end };
        match [start, end].into_iter().find(|offset| offset % 4 != 0) {
            Some(offset) => {
                Err(Error::Misaligned { argument: argument.into(), offset, alignment: 4 })
            }
            None => Ok(start..end),
        }
    }
}
