use bytemuck::Pod;

use crate::Slice;
use crate::sort::Order;

/// What one call of a [`Merge`](crate::Merge) does. `V` is the type that moves with each key.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let merge = Merge::new(&kernels)?;
/// let (left, right, merged, from) = (gpu.upload(&[9u32, 2])?, gpu.upload(&[5])?, gpu.zeroed(3)?, gpu.zeroed(3)?);
/// gpu.run(|rec| merge.record(rec, &left, &right, &merged, MergeOptions::descending().indices(&from)))?;
/// assert_eq!((gpu.read(&merged)?.wait()?, gpu.read(&from)?.wait()?), (vec![9, 5, 2], vec![0, 2, 1]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct MergeOptions<'a, V = ()> {
    pub(super) order: Order,
    /// `None` with an output means indices.
    pub(super) values: Option<[Slice<'a, V>; 2]>,
    pub(super) merged_values: Option<Slice<'a, V>>,
    pub(super) count: Option<Slice<'a, u32>>,
}

impl<'a> MergeOptions<'a> {
    /// For inputs that have their least key first.
    pub fn ascending() -> Self {
        Self { order: Order::default(), values: None, merged_values: None, count: None }
    }

    /// For inputs that have their greatest key first.
    pub fn descending() -> Self {
        Self { order: Order { is_descending: true, ..Order::default() }, ..Self::ascending() }
    }

    /// Moves a value with each key.
    pub fn values<V: Pod>(
        self,
        left_values: impl Into<Slice<'a, V>>,
        right_values: impl Into<Slice<'a, V>>,
        merged_values: impl Into<Slice<'a, V>>,
    ) -> MergeOptions<'a, V> {
        self.moving(Some([left_values.into(), right_values.into()]), merged_values.into())
    }

    /// Writes where each merged key came from, counting through `left` and on through `right`. It takes a
    /// `Merge<K, u32>`.
    pub fn indices(self, indices: impl Into<Slice<'a, u32>>) -> MergeOptions<'a, u32> {
        self.moving(None, indices.into())
    }

    fn moving<V>(
        self,
        values: Option<[Slice<'a, V>; 2]>,
        merged: Slice<'a, V>,
    ) -> MergeOptions<'a, V> {
        MergeOptions { order: self.order, values, merged_values: Some(merged), count: self.count }
    }
}

impl<'a, V> MergeOptions<'a, V> {
    /// For inputs that were sorted with [`SortOptions::nan_last`](crate::SortOptions::nan_last).
    pub fn nan_last(self) -> Self {
        Self { order: Order { is_numeric: true, ..self.order }, ..self }
    }

    /// Also writes the number of merged keys. It is needed if both inputs have their lengths on the GPU, and
    /// may be either of those.
    pub fn count(self, count: impl Into<Slice<'a, u32>>) -> Self {
        Self { count: Some(count.into()), ..self }
    }
}
