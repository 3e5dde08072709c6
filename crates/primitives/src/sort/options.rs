use std::ops::Range;

use bytemuck::Pod;

use crate::Slice;

/// What one call of a [`Sort`](crate::Sort) does. `V` is the type that moves with each key.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SortOptions<'a, V = ()> {
    pub(super) descending: bool,
    pub(super) bits: Option<(u32, u32)>,
    /// `None` with an output means indices.
    pub(super) values: Option<Slice<'a, V>>,
    pub(super) sorted_values: Option<Slice<'a, V>>,
}

impl<'a> SortOptions<'a> {
    /// Least key first.
    pub fn ascending() -> Self {
        Self { descending: false, bits: None, values: None, sorted_values: None }
    }

    /// Greatest key first. Equal keys still keep their order.
    pub fn descending() -> Self {
        Self { descending: true, ..Self::ascending() }
    }

    /// Moves a value with each key, from `values` to `sorted_values`, which may be the same slice.
    pub fn values<V: Pod>(
        self,
        values: impl Into<Slice<'a, V>>,
        sorted_values: impl Into<Slice<'a, V>>,
    ) -> SortOptions<'a, V> {
        let Self { descending, bits, .. } = self;
        SortOptions {
            descending,
            bits,
            values: Some(values.into()),
            sorted_values: Some(sorted_values.into()),
        }
    }

    /// Writes where each sorted key came from: an argsort. It takes a `Sort<K, u32>`.
    pub fn indices(self, indices: impl Into<Slice<'a, u32>>) -> SortOptions<'a, u32> {
        let Self { descending, bits, .. } = self;
        SortOptions { descending, bits, values: None, sorted_values: Some(indices.into()) }
    }
}

impl<V> SortOptions<'_, V> {
    /// Sorts by these bits alone, which takes a pass for every 8. They are bits of the key once it is
    /// in unsigned order: with the sign bit flipped, and for a negative float, all the others too.
    pub fn bits(self, bits: Range<u32>) -> Self {
        Self { bits: Some((bits.start, bits.end)), ..self }
    }
}
