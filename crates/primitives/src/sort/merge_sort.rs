use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::merge_sort;

use super::merges::Merges;
use super::{Directed, Numbering};
use crate::plumbing::check_element_size;
use crate::{Element, Fragment, Input, KernelCache, Recorder, Result, Slice, SortOptions};

/// A stable sort by a comparison of your own, for keys whose order is not that of any number. Where it is,
/// [`SortBy`](crate::SortBy) is faster.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// // Fractions, compared exactly.
/// let sort = MergeSort::<[u32; 2]>::new(&KernelCache::new(&gpu), "a.x * b.y < b.x * a.y")?;
/// let fractions = gpu.upload(&[[2, 3], [2, 4], [1, 2], [1, 3]])?;
/// gpu.run(|rec| sort.record(rec, &fractions, &fractions, SortOptions::ascending()))?;
/// assert_eq!(gpu.read(&fractions)?.wait()?, [[1, 3], [2, 4], [1, 2], [2, 3]]);
/// # Ok::<(), Error>(())
/// ```
///
/// Values, aliasing, size and scratch are as for [`Sort`](crate::Sort).
#[derive(Clone, Debug)]
pub struct MergeSort<K, V = ()> {
    merges: Directed<Merges>,
    types: PhantomData<fn(K, V)>,
}

impl<K: Element, V: Pod> MergeSort<K, V> {
    /// Compiles a sort by `less`: either an expression in `a` and `b`, or declarations among which is
    /// `fn less(a: K, b: K) -> bool`. Those may include `struct Params` and variables in `@group(1)`; see [`Input`].
    ///
    /// It must be a strict weak order, as `<` is on floats only if none is NaN. Otherwise the output holds
    /// keys of the input, each with its own value, but some may be repeated and others missing.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, less: impl Into<Fragment>) -> Result<Self> {
        let value_size = check_element_size(size_of::<V>())?;
        let merges = Directed::by_comparison::<K>(
            (kernels, less.into()),
            |comparison| merge_sort::by_comparison(kernels.tuning(), comparison, value_size),
            |kernels, variant| Merges::new(kernels, variant, false)?.ready_to_merge(),
        )?;
        Ok(Self { merges, types: PhantomData })
    }

    /// Sorts `keys` into `sorted_keys`, and returns the part of that which is as long as `keys`.
    /// [`SortOptions::bits`] and [`SortOptions::nan_last`] are refused.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        keys: impl Into<Input<'a, 'b, K>>,
        sorted_keys: impl Into<Slice<'a, K>>,
        options: SortOptions<'b, V>,
    ) -> Result<Slice<'a, K>> {
        let merges = self.merges.get(options.order)?;
        let (keys, sorted_keys) = (keys.into(), sorted_keys.into());
        let (mut job, _) = options.job(rec.gpu(), keys.extras()?, keys.slice, sorted_keys)?;
        job.numbering = Numbering::default();
        let (chunks, bindings) = (job.chunks(rec.gpu(), "keys")?, keys.bindings());
        rec.batch("merge_sort", None, |rec| {
            let is_one_tile = job.length.capacity() <= merges.tile as usize;
            let needs_spare = !is_one_tile || chunks.count() > 1 || Merges::needs_a_copy(&job);
            let spare = job.spare(rec, needs_spare)?;
            let work = (job, spare.pairs());
            merges.sort_in_chunks(rec, work, (chunks, &bindings), |rec, job, spare| {
                merges.sort(rec, (job, spare), &bindings)
            })
        })
        .map_err(|error| options.renamed(error))?;
        sorted_keys.with_length(keys.slice.length())
    }
}
