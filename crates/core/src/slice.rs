use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

use bytemuck::Pod;

use crate::authoring::UntypedSlice;
use crate::untyped::bytes_of;
use crate::{Error, Length, Result, wgpu};

/// A run of elements in a buffer, with a length known to the host or held on the GPU.
///
/// A slice may start at any element. For elements that are no multiple of 4 bytes, a slice that is
/// written, copied or cleared starts and ends on 4 bytes, except at the end of a
/// [`Buffer`](crate::Buffer).
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let (values, count) = (gpu.upload(&[1u32, 2, 3, 4])?, gpu.upload(&[2])?);
/// let some: Slice<u32> = values.slice(1..)?.counted(&count)?;
/// assert_eq!((some.capacity(), gpu.read(some)?.wait()?), (3, vec![2, 3]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Slice<'a, T> {
    untyped: UntypedSlice<'a>,
    element: PhantomData<fn() -> T>,
}

impl<'a, T: Pod> Slice<'a, T> {
    pub(crate) fn typed(untyped: UntypedSlice<'a>) -> Self {
        Self { untyped, element: PhantomData }
    }

    /// `len` elements of your own buffer, from `byte_offset`.
    ///
    /// wgpu shows only a buffer's size and usage. You see to it that it is from the right device,
    /// and neither mapped nor destroyed.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`], in bytes, if they do not fit it.
    pub fn from_raw(buffer: &'a wgpu::Buffer, byte_offset: u64, len: usize) -> Result<Self> {
        let end = byte_offset.saturating_add(bytes_of::<T>(len));
        if end > buffer.size() {
            return Err(Error::OutOfRange { start: byte_offset, end, len: buffer.size() });
        }
        Ok(Self::typed(UntypedSlice::of::<T>(buffer, byte_offset, len)))
    }

    /// The number of elements if the host knows it, and otherwise the most that there can be.
    pub fn capacity(&self) -> usize {
        self.length().capacity()
    }

    /// The number of elements.
    pub fn length(&self) -> Length<'a> {
        self.untyped.length()
    }

    /// The wgpu buffer that the slice lies in.
    pub fn raw(&self) -> &'a wgpu::Buffer {
        self.untyped.buffer()
    }

    /// The bytes of [`raw`](Self::raw) that the slice covers at its capacity.
    pub fn byte_range(&self) -> Range<u64> {
        self.untyped.byte_range()
    }

    /// A range of the capacity. With a GPU length, it holds the counted elements in that range.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if the range is reversed or goes past the capacity.
    pub fn slice(self, range: impl RangeBounds<usize>) -> Result<Self> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start as u64,
            Bound::Excluded(&start) => (start as u64).saturating_add(1),
            Bound::Unbounded => 0,
        };
        let len = self.capacity() as u64;
        let end = match range.end_bound() {
            Bound::Included(&end) => (end as u64).saturating_add(1),
            Bound::Excluded(&end) => end as u64,
            Bound::Unbounded => len,
        };
        if start > end || end > len {
            return Err(Error::OutOfRange { start, end, len });
        }
        Ok(Self::typed(self.untyped.within(start as usize..end as usize)))
    }

    /// The first `count` elements, where `count` is one `u32` on the GPU, at any 4-byte offset.
    ///
    /// The count is read when the work runs, and clamped to the capacity.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless `count` is one element, and [`Error::Misaligned`] unless it is on 4 bytes.
    pub fn counted(self, count: impl Into<Slice<'a, u32>>) -> Result<Self> {
        self.with_length(Length::counted(count, self.capacity())?)
    }

    /// The first `length` elements, such as to match another slice.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if the capacity of `length` is more than its own.
    pub fn with_length(self, length: impl Into<Length<'a>>) -> Result<Self> {
        let length = length.into();
        Ok(Self::typed(self.slice(..length.capacity())?.untyped.with_length(length)))
    }

    /// The slice at its capacity, with no GPU length.
    #[must_use]
    pub fn uncounted(self) -> Self {
        Self::typed(self.untyped.uncounted())
    }

    /// The same bytes as elements of another type. A GPU length is kept: it covers the counted
    /// bytes, with all of an element that they end in.
    ///
    /// The padding at the end of a [`Buffer`](crate::Buffer) may complete the last element, so any
    /// buffer of bytes can be seen as `u32`s.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the bytes are no whole number of `U`s, or a GPU length counts from within one.
    pub fn cast<U: Pod>(self) -> Result<Slice<'a, U>> {
        let size = size_of::<U>() as u64;
        let exact = self.untyped.byte_range();
        let padded = self.untyped.word_range("slice").unwrap_or(exact.clone());
        let sizes = [exact.end - exact.start, padded.end - padded.start];
        let Some(bytes) = sizes.into_iter().find(|bytes| bytes.checked_rem(size) == Some(0)) else {
            let reason =
                format!("its {} bytes are no whole number of {size}-byte elements", sizes[0]);
            return Err(Error::invalid("slice", reason));
        };
        let capacity = (bytes / size) as usize;
        let length = match self.length().scaling().cast(size_of::<T>() as u64, size) {
            Some(scaling) => self.length().scaled(capacity, scaling),
            None if self.length().count().is_none() => capacity.into(),
            None => {
                let reason = format!(
                    "its GPU length counts from within a {size}-byte element; cast before you slice, \
                     or cast `slice.uncounted()`"
                );
                return Err(Error::invalid("slice", reason));
            }
        };
        Ok(Slice::typed(self.untyped.recast::<U>(length)))
    }

    /// Forgets the element type.
    pub fn untyped(self) -> UntypedSlice<'a> {
        self.untyped
    }
}

impl<T> fmt::Debug for Slice<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(&format!("Slice<{}>", std::any::type_name::<T>()))
            .field("capacity", &self.untyped.length().capacity())
            .field("bytes", &self.untyped.byte_range())
            .field("counted", &self.untyped.length().count().is_some())
            .finish()
    }
}
