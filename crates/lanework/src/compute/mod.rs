//! One call for each common job. They hold no algorithm.

mod data;
#[cfg(feature = "fft")]
mod fourier;

use std::ops::Deref;

use crate::bytemuck::Pod;
use crate::{
    BinKey, Buffer, Compact, Edges, Element, Fold, Fragment, Gpu, Histogram, Index, Input, Keep,
    KernelCache, Number, Operator, Prefix, RadixKey, Recorder, Reduce, Result, Scan, Slice, Sort,
    SortOptions, TopK, TopOptions,
};
pub use data::Data;

/// A [`Gpu`] with one call for each common job, for scripts and tests. Each allocates its output, submits, and blocks if its
/// result is on the host. Pipelines are compiled once. It is not in browsers, which cannot block.
///
/// ```
/// use lanework::prelude::*;
///
/// let gpu = Compute::new()?;
/// let depths = [0.5f32, 9.0, -1.0, 4.0];
/// assert_eq!(gpu.argsort(&depths)?, [2, 0, 3, 1]);
/// assert_eq!(gpu.filter(&depths, "item > 1.0")?, [9.0, 4.0]);
/// assert_eq!(gpu.histogram(&depths, 2, Bins::even(0.0..10.0))?, [2, 1]);
/// # Ok::<(), lanework::Error>(())
/// ```
///
/// # Errors
///
/// Any call fails with [`Error::Limit`](crate::Error::Limit) or [`Error::OutOfMemory`](crate::Error::OutOfMemory) if its data
/// is too large, [`Error::Unsupported`](crate::Error::Unsupported) if the device lacks its type,
/// [`Error::ForeignGpu`](crate::Error::ForeignGpu) for another's buffer, and [`Error::Device`](crate::Error::Device) or
/// [`Error::Read`](crate::Error::Read) if the device is lost.
#[derive(Debug)]
pub struct Compute {
    kernels: KernelCache,
    #[cfg(feature = "fft")]
    plans: fourier::Plans,
}

impl From<KernelCache> for Compute {
    fn from(kernels: KernelCache) -> Self {
        Self {
            kernels,
            #[cfg(feature = "fft")]
            plans: Default::default(),
        }
    }
}

impl Deref for Compute {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        self.kernels.gpu()
    }
}

impl Compute {
    /// Opens the fastest adapter. For another device, convert its [`KernelCache`].
    ///
    /// # Errors
    ///
    /// As [`Gpu::new`] has.
    pub fn new() -> Result<Self> {
        Ok(KernelCache::new(&Gpu::new_blocking()?).into())
    }

    /// What to build primitives of your own with.
    pub fn kernels(&self) -> &KernelCache {
        &self.kernels
    }

    /// Adds the items. Integers wrap; to widen them, [`reduce`](Self::reduce) behind [`Map::widen`](crate::Map::widen).
    ///
    /// # Errors
    ///
    /// [As for all](Self#errors).
    pub fn sum<T: Number>(&self, items: impl Data<T>) -> Result<T> {
        self.reduce(items, Operator::sum())
    }

    /// The least, or `None` if there are no items. It is NaN if any item is.
    ///
    /// # Errors
    ///
    /// [As for all](Self#errors).
    pub fn min<T: Number>(&self, items: impl Data<T>) -> Result<Option<T>> {
        self.with_items(items, |items| {
            (items.capacity() > 0).then(|| self.reduce(items, Operator::min())).transpose()
        })
    }

    /// The greatest, likewise.
    ///
    /// # Errors
    ///
    /// [As for all](Self#errors).
    pub fn max<T: Number>(&self, items: impl Data<T>) -> Result<Option<T>> {
        self.with_items(items, |items| {
            (items.capacity() > 0).then(|| self.reduce(items, Operator::max())).transpose()
        })
    }

    /// Combines the items by any operator or [`Fold`].
    ///
    /// # Errors
    ///
    /// [`Error::Shader`](crate::Error::Shader) for a mistake in its WGSL, and otherwise [as for all](Self#errors).
    pub fn reduce<T: Element, Out: Element>(
        &self,
        items: impl Data<T>,
        fold: impl Into<Fold<T, Out>>,
    ) -> Result<Out> {
        let reduce = Reduce::new(&self.kernels, fold)?;
        let total = items
            .on_gpu(self, |items| self.filled(1, |rec, total| reduce.record(rec, items, total)))?;
        self.read(&total)?.one().wait()
    }

    /// The running sums, with each item's own or without.
    ///
    /// # Errors
    ///
    /// [As for all](Self#errors).
    pub fn scan<T: Number, D: Data<T>>(&self, items: D, prefix: Prefix) -> Result<D::Many<T>> {
        let scan = Scan::new(&self.kernels, Operator::sum())?;
        self.each(items, |rec, items, sums| scan.record(rec, items, sums, prefix).map(drop))
    }

    /// The items that `predicate` accepts, in order. That is WGSL in `item` and `index`, as for [`Keep::wgsl`].
    ///
    /// # Errors
    ///
    /// [`Error::Shader`](crate::Error::Shader) for a mistake in it, and otherwise [as for all](Self#errors).
    pub fn filter<T: Element, D: Data<T>>(
        &self,
        items: D,
        predicate: impl Into<Fragment>,
    ) -> Result<D::Many<T>> {
        self.kept(items, Keep::wgsl(predicate), None::<&u32>)
    }

    /// The same with the predicate's `struct Params`, as [`Input::params`] takes it. Other values compile nothing.
    ///
    /// ```
    /// let (gpu, above) = (lanework::Compute::new()?, "struct Params { least: f32 } item > params().least");
    /// assert_eq!(gpu.filter_with(&[1.0f32, 3.0], above, &2.0f32)?, [3.0]);
    /// # Ok::<(), lanework::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Binding`](crate::Error::Binding) if `params` has not the size of that struct, and otherwise as
    /// [`filter`](Self::filter) has.
    pub fn filter_with<T: Element, D: Data<T>>(
        &self,
        items: D,
        predicate: impl Into<Fragment>,
        params: &impl Pod,
    ) -> Result<D::Many<T>> {
        self.kept(items, Keep::wgsl(predicate), Some(params))
    }

    fn kept<T: Element, D: Data<T>>(
        &self,
        items: D,
        keep: Keep,
        params: Option<&impl Pod>,
    ) -> Result<D::Many<T>> {
        let (compact, count) = (Compact::new(&self.kernels, keep)?, self.zeroed(1)?);
        let mut kept = items.on_gpu(self, |items| {
            self.filled(items.capacity(), |rec, kept| {
                let input = params.into_iter().fold(Input::new(items), Input::params);
                compact.record(rec, input, kept, &count).map(drop)
            })
        })?;
        kept.truncate(self.read(&count)?.one().wait()? as usize);
        D::many(self, kept)
    }

    /// The keys, least first.
    ///
    /// # Errors
    ///
    /// [As for all](Self#errors).
    pub fn sort<K: RadixKey, D: Data<K>>(&self, keys: D) -> Result<D::Many<K>> {
        let sort = Sort::new(&self.kernels)?;
        self.each(keys, |rec, keys, sorted| {
            sort.record(rec, keys, sorted, SortOptions::ascending()).map(drop)
        })
    }

    /// Where each key of that order is. Equal keys keep theirs.
    ///
    /// # Errors
    ///
    /// [As for all](Self#errors).
    pub fn argsort<K: RadixKey, D: Data<K>>(&self, keys: D) -> Result<D::Many<u32>> {
        let sort = Sort::new(&self.kernels)?;
        self.each(keys, |rec, keys, order| {
            let sorted = rec.scratch(keys.capacity())?;
            sort.record(rec, keys, &sorted, SortOptions::ascending().indices(order)).map(drop)
        })
    }

    /// The `k` greatest keys, or all if there are fewer, greatest first; and where each is.
    ///
    /// # Errors
    ///
    /// [As for all](Self#errors).
    pub fn top_k<K: RadixKey, D: Data<K>>(
        &self,
        keys: D,
        k: usize,
    ) -> Result<(D::Many<K>, D::Many<u32>)> {
        let top = TopK::new(&self.kernels)?;
        let (best, indices) = self.with_items(keys, |keys| {
            let (k, indices) = (k.min(keys.capacity()), self.zeroed(k.min(keys.capacity()))?);
            let best = self.filled(k, |rec, best| {
                top.record(rec, keys, k, best, TopOptions::largest().indices(&indices)).map(drop)
            })?;
            Ok((best, indices))
        })?;
        Ok((D::many(self, best)?, D::many(self, indices)?))
    }

    /// How many keys fall in each of `count` bins.
    ///
    /// # Errors
    ///
    /// [`Error::Length`](crate::Error::Length) for no bins or the wrong number of edges,
    /// [`Error::Invalid`](crate::Error::Invalid) for a range that is empty or not finite, and otherwise [as for all](Self#errors).
    pub fn histogram<'a, K: BinKey, D: Data<K>>(
        &self,
        keys: D,
        count: usize,
        bins: impl Into<Edges<'a, K>>,
    ) -> Result<D::Many<u32>> {
        let (histogram, edges) = (Histogram::new(&self.kernels)?, bins.into());
        D::many(
            self,
            keys.on_gpu(self, |keys| {
                self.filled(count, |rec, counts| histogram.record_between(rec, keys, counts, edges))
            })?,
        )
    }

    /// A result for each item, which `record` writes.
    fn each<T: Pod, U: Pod, D: Data<T>>(
        &self,
        items: D,
        record: impl FnOnce(&mut Recorder<'_>, Slice<'_, T>, Slice<'_, U>) -> Result<()>,
    ) -> Result<D::Many<U>> {
        D::many(
            self,
            self.with_items(items, |items| {
                self.filled(items.capacity(), |rec, output| record(rec, items, output))
            })?,
        )
    }

    /// A new buffer, once what `record` does to it is submitted.
    fn filled<T: Pod>(
        &self,
        len: usize,
        record: impl FnOnce(&mut Recorder<'_>, Slice<'_, T>) -> Result<()>,
    ) -> Result<Buffer<T>> {
        let buffer = self.zeroed(len)?;
        self.run(|rec| record(rec, buffer.as_slice())).map(|()| buffer)
    }

    /// What `work` makes of `items`, with a length that the host knows.
    fn with_items<T: Pod, R>(
        &self,
        items: impl Data<T>,
        work: impl FnOnce(Slice<'_, T>) -> Result<R>,
    ) -> Result<R> {
        items.on_gpu(self, |items| match items.length().count() {
            Some(_) => work(items.uncounted().slice(
                ..self.reduce(self.indices(items.length())?, Fold::<Index, u32>::count())? as usize,
            )?),
            None => work(items),
        })
    }
}
