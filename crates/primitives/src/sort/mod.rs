mod directed;
mod job;
mod key;
mod merge_sort;
mod merges;
mod numbered;
mod options;
mod parts;
mod passes;
mod segmented;
mod sorter;
mod sweep;

use std::marker::PhantomData;

use bytemuck::Pod;

use crate::authoring::Arguments;
use crate::{KernelCache, Recorder, Result, Slice};
pub(crate) use directed::Directed;
pub(crate) use job::{Job, Numbering, Order, Pairs, in_words};
pub use key::{RadixKey, SortKey};
pub use merge_sort::MergeSort;
pub use options::SortOptions;
pub(crate) use options::renamed;
pub(crate) use parts::{Layout, Parts, Piece, Planner, Sizes};
pub(crate) use segmented::SegmentSorter;
pub use segmented::SegmentedSort;
pub(crate) use sorter::Sorter;

/// A stable radix sort of keys, alone or with values of any `Pod` type up to 256 bytes.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let sort = Sort::<f32, u32>::new(&KernelCache::new(&gpu))?;
/// let (depths, order) = (gpu.upload(&[0.5, 9.0, -1.0])?, gpu.zeroed(3)?);
/// gpu.run(|rec| sort.record(rec, &depths, &depths, SortOptions::descending().indices(&order)))?;
/// assert_eq!(gpu.read(&order)?.wait()?, [1, 0, 2]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Aliasing:** each output is in a buffer of its own, or starts at the same element as its input.
///   A separate input is left as it was.
/// - **Size:** any buffer. Past one binding, each further half of one adds a pass over the data.
/// - **Scratch:** one copy of the keys and values, and under 15% or 16 KiB more.
#[derive(Clone, Debug)]
pub struct Sort<K, V = ()> {
    sorter: Sorter,
    types: PhantomData<fn(K, V)>,
}

impl<K: RadixKey, V: Pod> Sort<K, V> {
    /// Compiles a sort.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self {
            sorter: Sorter::new(kernels, K::key_type(), size_of::<V>())?,
            types: PhantomData,
        })
    }

    /// Sorts `keys` into `sorted_keys`, and returns the part of that which is as long as `keys`.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`](crate::Error::Invalid) for bits that the key does not have. Otherwise [those of recording a
    /// primitive](crate#errors).
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        keys: impl Into<Slice<'a, K>>,
        sorted_keys: impl Into<Slice<'a, K>>,
        options: SortOptions<'a, V>,
    ) -> Result<Slice<'a, K>> {
        let (mut job, _) =
            options.job(rec.gpu(), Arguments::new(), keys.into(), sorted_keys.into())?;
        // The one segment is the input, whichever chunk of it is bound.
        job.numbering = Numbering::default();
        rec.batch("sort", None, |rec| self.sorter.record(rec, "keys", job))
            .map_err(|error| options.renamed(error))?;
        job.to.keys.with_length(job.length)
    }
}
