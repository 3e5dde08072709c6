use std::ops::Range;

use bytemuck::Pod;

use crate::authoring::UntypedSlice;
use crate::device::GpuId;
use crate::scaling::Scaling;
use crate::{Buffer, Result, Slice, wgpu};

/// A number of elements: known to the host, or held on the GPU and clamped to a capacity.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let (values, count) = (gpu.upload(&[5u32, 6, 7])?, gpu.upload(&[2])?);
/// let first = values.as_slice().with_length(Length::counted(&count, 3)?)?;
/// assert_eq!(gpu.read(first)?.wait()?, [5, 6]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Length<'a> {
    capacity: usize,
    count: Option<Count<'a>>,
}

#[derive(Clone, Copy, Debug)]
struct Count<'a> {
    buffer: &'a wgpu::Buffer,
    owner: Option<GpuId>,
    offset: u64,
    scaling: Scaling,
}

impl<'a> Length<'a> {
    /// The one `u32` in `count`, read when the work runs and clamped to `capacity`.
    ///
    /// # Errors
    ///
    /// [`Error::Length`](crate::Error::Length) unless `count` is one element, and [`Error::Misaligned`](crate::Error::Misaligned)
    /// unless it is on 4 bytes.
    pub fn counted(count: impl Into<Slice<'a, u32>>, capacity: usize) -> Result<Self> {
        let count = count.into().untyped();
        count.check_capacity("count", 1)?;
        let (buffer, owner, offset) =
            (count.buffer(), count.owner(), count.word_range("count")?.start);
        Ok(Self { capacity, count: Some(Count { buffer, owner, offset, scaling: Scaling::NONE }) })
    }

    /// The length if the host knows it, and otherwise the most that it can be.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The `u32` on the GPU that sets the length, if there is one. The length is then that count
    /// less [`skip`](Self::skip), clamped to `0..=capacity`. A [cast](Slice::cast) scales the count
    /// first, and a scan's offsets have one element more.
    pub fn count(&self) -> Option<Slice<'a, u32>> {
        let count = self.count?;
        let word = UntypedSlice::of::<u32>(count.buffer, count.offset, 1);
        Some(Slice::typed(count.owner.map_or(word, |owner| word.owned_by(owner, false))))
    }

    /// How many counted elements lie before the range that this is the length of.
    pub fn skip(&self) -> usize {
        self.count.map_or(0, |count| count.scaling.skip)
    }

    /// How the count becomes the length.
    #[doc(hidden)]
    pub fn scaling(&self) -> Scaling {
        self.count.map_or(Scaling::NONE, |count| count.scaling)
    }

    /// How many of these elements lie in `range`.
    #[must_use]
    pub fn within(self, range: Range<usize>) -> Self {
        let capacity = range.end.min(self.capacity).saturating_sub(range.start);
        self.scaled(capacity, self.scaling().after(range.start))
    }

    /// This length and `more`.
    #[must_use]
    pub fn plus(self, more: usize) -> Self {
        let scaling = Scaling { extra: self.scaling().extra + more, ..self.scaling() };
        self.scaled(self.capacity.saturating_add(more), scaling)
    }

    /// This length with `times` elements for every `per`, as between rows and their items.
    ///
    /// It is `None` unless that is sure to be exact, whatever the count on the GPU. One that is on the GPU must stay under 2^32.
    pub fn rescaled(self, times: usize, per: usize) -> Option<Self> {
        let product = self
            .capacity
            .checked_mul(times)
            .filter(|product| per > 0 && product.is_multiple_of(per))?;
        if self.count.is_none() {
            return Some((product / per).into());
        }
        let scaling = self.scaling().cast(times as u64, per as u64)?;
        let is_exact = self.scaling().per == 1 && scaling.per == 1;
        let end = scaling.skip.checked_add(product / per)?;
        (is_exact && u32::try_from(end).is_ok()).then(|| self.scaled(product / per, scaling))
    }

    pub(crate) fn scaled(self, capacity: usize, scaling: Scaling) -> Self {
        let scaling = Scaling { extra: scaling.extra.min(capacity), ..scaling };
        Self { capacity, count: self.count.map(|count| Count { scaling, ..count }) }
    }
}

/// Lengths are equal when they are sure to be the same number.
impl PartialEq for Length<'_> {
    fn eq(&self, other: &Self) -> bool {
        let place = |length: &Self| length.count.map(|at| (at.buffer, at.offset, at.scaling));
        self.capacity == other.capacity && place(self) == place(other)
    }
}

impl Eq for Length<'_> {}

impl From<usize> for Length<'_> {
    fn from(capacity: usize) -> Self {
        Self { capacity, count: None }
    }
}

impl<'a, T: Pod> From<Slice<'a, T>> for Length<'a> {
    fn from(slice: Slice<'a, T>) -> Self {
        slice.length()
    }
}

impl<'a, T: Pod> From<&'a Buffer<T>> for Length<'a> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        buffer.len().into()
    }
}
