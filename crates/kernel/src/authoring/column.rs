//! One buffer of a table, whatever its type.

use std::ops::Range;

use bytemuck::Pod;

use super::UntypedSlice;
use crate::{Bitmap, Error, Result, Slice};

/// Elements of any size down to a bit, under the name that errors give them. It has no GPU length.
///
/// ```
/// # use lanework_kernel::{authoring::*, *};
/// # let gpu = Gpu::new_blocking()?;
/// let validity = gpu.upload(&[0b101])?;
/// let column = Column::of_bitmap("validity", Bitmap::new(&validity, 0), 3)?;
/// assert_eq!((column.name(), column.element_bits()), ("validity", 1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    name: &'a str,
    slice: UntypedSlice<'a>,
    /// If it is of bits, where they start in the first byte, and how many there are.
    bits: Option<(usize, usize)>,
}

impl<'a> Column<'a> {
    /// One of a slice's elements.
    pub fn of<T: Pod>(name: &'a str, slice: Slice<'a, T>) -> Self {
        Self { name, slice: slice.uncounted().untyped(), bits: None }
    }

    /// One of the first `len` bits of a bitmap, which must have so many.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] if it has fewer.
    pub fn of_bitmap(name: &'a str, bitmap: Bitmap<'a>, len: usize) -> Result<Self> {
        if bitmap.capacity() < len {
            return Err(Error::Length {
                argument: name.into(),
                len: bitmap.capacity(),
                needed: len,
            });
        }
        let bits = Some((bitmap.first_bit, len));
        Ok(Self { bits, ..Self::of(name, bitmap.bytes()) }.within(0..len))
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Its elements, or the bytes that hold its bits.
    pub fn untyped(&self) -> UntypedSlice<'a> {
        self.slice
    }

    /// The size of an element, in bits.
    pub fn element_bits(&self) -> u64 {
        if self.bits.is_some() { 1 } else { 8 * self.slice.element_size() }
    }

    /// As much of `range` as it has.
    #[must_use]
    pub fn within(self, range: Range<usize>) -> Self {
        let Some((first, len)) = self.bits else {
            return Self { slice: self.slice.within(range), ..self };
        };
        let (start, len) =
            (first + range.start.min(len), range.end.min(len).saturating_sub(range.start));
        let end = if len == 0 { start / 8 } else { (start + len).div_ceil(8) };
        Self { slice: self.slice.within(start / 8..end), bits: Some((start % 8, len)), ..self }
    }

    /// The words that hold it, and how many elements lie before its own in the first of them.
    ///
    /// # Errors
    ///
    /// [`Error::Misaligned`] if it does not start where its elements can be addressed.
    pub fn words(&self) -> Result<(Slice<'a, u32>, u32)> {
        let (bytes, alignment) = (self.slice.byte_range(), self.slice.element_size().clamp(1, 4));
        if !bytes.start.is_multiple_of(alignment) {
            let argument = self.name.into();
            return Err(Error::Misaligned { argument, offset: bytes.start, alignment });
        }
        let start = bytes.start / 4 * 4;
        let words = if bytes.is_empty() { 0 } else { (bytes.end - start).div_ceil(4) };
        let lead = 8 * (bytes.start - start) + self.bits.map_or(0, |(first, _)| first as u64);
        let lead = lead / self.element_bits().max(1);
        Ok((Slice::from_raw(self.slice.buffer(), start, words as usize)?, lead as u32))
    }
}
