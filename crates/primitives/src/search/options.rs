use crate::sort::Order;
use crate::{Segments, Slice};

/// What one call of a [`Search`](crate::Search) finds. The keys are ascending unless you say otherwise.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let search = Search::new(&kernels)?;
/// let (sorted, needle, first, end) = (gpu.upload(&[1u32, 4, 4, 9])?, gpu.upload(&[4])?, gpu.zeroed(1)?, gpu.zeroed(1)?);
/// gpu.run(|rec| search.record(rec, &sorted, &needle, &first, SearchOptions::both_bounds(&end)))?;
/// assert_eq!(gpu.read(&first)?.one().wait()?..gpu.read(&end)?.one().wait()?, 1..3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SearchOptions<'a> {
    pub(super) is_upper: bool,
    pub(super) upper_bounds: Option<Slice<'a, u32>>,
    pub(super) order: Order,
    /// Those of the keys, and of the needles.
    pub(super) segments: Option<[Segments<'a>; 2]>,
    pub(super) is_within_segment: bool,
}

impl<'a> SearchOptions<'a> {
    /// How many keys come before each needle: the index of the first that equals it, if any does.
    pub fn lower_bound() -> Self {
        let order = Order::default();
        Self {
            is_upper: false,
            upper_bounds: None,
            order,
            segments: None,
            is_within_segment: false,
        }
    }

    /// How many keys do not come after each needle: the index after the last that equals it.
    pub fn upper_bound() -> Self {
        Self { is_upper: true, ..Self::lower_bound() }
    }

    /// The lower bounds in the call's output, and the upper ones here. The keys between them equal the needle.
    pub fn both_bounds(upper_bounds: impl Into<Slice<'a, u32>>) -> Self {
        Self { upper_bounds: Some(upper_bounds.into()), ..Self::lower_bound() }
    }

    /// For keys that have the greatest first.
    pub fn descending(self) -> Self {
        Self { order: Order { is_descending: true, ..self.order }, ..self }
    }

    /// For keys that were sorted with [`SortOptions::nan_last`](crate::SortOptions::nan_last).
    pub fn nan_last(self) -> Self {
        Self { order: Order { is_numeric: true, ..self.order }, ..self }
    }

    /// Looks for the needles of each segment among the keys of the same one, which are sorted apart. Both
    /// have as many segments. A needle that lies in none is not written.
    pub fn segments(self, of_keys: Segments<'a>, of_needles: Segments<'a>) -> Self {
        Self { segments: Some([of_keys, of_needles]), ..self }
    }

    /// Counts from the start of each segment of the keys, and not of all of them.
    pub fn within_segment(self) -> Self {
        Self { is_within_segment: true, ..self }
    }
}
