use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Range;

use lanework_recipes::sort::KeyType;

use crate::authoring::{ElementType, element_type};
use crate::sort::Order;
use crate::{Element, Fragment, Map, RadixKey, Result, SortKey};

/// One key of a [`SortBy`](crate::SortBy) on items of type `T`. It is ascending unless you say otherwise.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// // Even numbers first, and then the greatest.
/// let sort = SortBy::new(&kernels, [By::map(Map::<u32, u32>::wgsl("item % 2u")).bits(0..1), By::item().descending()])?;
/// let values = gpu.upload(&[1, 2, 3, 4])?;
/// gpu.run(|rec| sort.record(rec, &values, &values))?;
/// assert_eq!(gpu.read(&values)?.wait()?, [4, 2, 3, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct By<T> {
    pub(super) source: Source,
    pub(super) key: KeyType,
    pub(super) order: Order,
    item: PhantomData<fn(T)>,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    Item,
    Column(String, TypeId),
    /// With the types of the item and the key. A layout error waits here until the sort is built.
    Map(Fragment, Result<Box<[ElementType; 2]>>),
}

impl<T> By<T> {
    fn of<K: RadixKey>(source: Source) -> Self {
        Self { source, key: K::key_type(), order: Order::default(), item: PhantomData }
    }

    /// The item itself.
    pub fn item() -> Self
    where
        T: RadixKey,
    {
        Self::of::<T>(Source::Item)
    }

    /// What `map` makes of the item: a depth, a Morton code, or a field of your struct. It runs once for each.
    pub fn map<K: SortKey>(map: Map<T, K>) -> Self
    where
        T: Element,
    {
        let types = element_type::<T>().and_then(|item| Ok(Box::new([item, element_type::<K>()?])));
        Self::of::<K>(Source::Map(map.source, types))
    }

    /// The column that each call gives by [`Input::column`](crate::Input::column) under this name.
    pub fn column<K: RadixKey>(name: &str) -> Self {
        Self::of::<K>(Source::Column(name.to_owned(), TypeId::of::<K>()))
    }

    /// Greatest first.
    pub fn descending(self) -> Self {
        Self { order: Order { is_descending: true, ..self.order }, ..self }
    }

    /// See [`SortOptions::nan_last`](crate::SortOptions::nan_last).
    pub fn nan_last(self) -> Self {
        Self { order: Order { is_numeric: true, ..self.order }, ..self }
    }

    /// See [`SortOptions::bits`](crate::SortOptions::bits).
    pub fn bits(self, bits: Range<u32>) -> Self {
        Self { order: Order { bits: Some((bits.start, bits.end)), ..self.order }, ..self }
    }
}
