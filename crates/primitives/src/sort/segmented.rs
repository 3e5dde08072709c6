use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::merge_sort;
use lanework_recipes::sort::{self, KeyType, Sorting};

use super::merges::Merges;
use super::numbered::NumberedSort;
use super::passes::{DIGIT_BITS, Passes};
use super::{Job, Layout, Planner, Sizes};
use crate::plumbing::{Deferred, check_element_size};
use crate::{
    Grid, Input, KernelCache, RadixKey, Recorder, Result, Segments, Slice, SortOptions, Tiling,
};

/// Sorts each row or segment apart, stably. Their sizes may vary in any way.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let sort = SegmentedSort::<i32, u32>::new(&KernelCache::new(&gpu))?;
/// let (rows, order) = (gpu.upload(&[5, -1, 3, 9, 9, 0])?, gpu.zeroed(6)?);
/// let options = SortOptions::ascending().indices(&order).within_segment();
/// gpu.run(|rec| sort.record(rec, &rows, Segments::rows(3), &rows, options))?;
/// assert_eq!(gpu.read(&rows)?.wait()?, [-1, 3, 5, 0, 9, 9]);
/// assert_eq!(gpu.read(&order)?.wait()?, [1, 2, 0, 2, 0, 1]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Values and aliasing** are as for [`Sort`](crate::Sort). What lies in no segment is not written.
/// - **Size:** any buffer, with under 2^31 keys and segments together. Each row fits one binding, and so do the offsets. Past
///   one binding, segments by offsets take two whole sorts, and three words more of scratch for each key. Then a word for
///   each key must fit one buffer, and values are placed as for a [`Gather`](crate::Gather).
/// - **Scratch:** that of a `Sort`, and 1.3 KiB for each segment that could be longer than a tile of a few
///   thousand keys. Shorter rows need none, unless values that are not of 4 bytes are sorted in place.
#[derive(Clone, Debug)]
pub struct SegmentedSort<K, V = ()> {
    sorter: SegmentSorter,
    past_a_binding: Deferred<NumberedSort>,
    types: PhantomData<fn(K, V)>,
}

impl<K: RadixKey, V: Pod> SegmentedSort<K, V> {
    /// Compiles a sort.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let sorter = SegmentSorter::new(kernels, K::key_type(), size_of::<V>())?;
        let variant = sorter.long.variant().clone();
        let past_a_binding =
            Deferred::new(kernels, variant, |kernels, _| NumberedSort::new::<K, V>(kernels));
        Ok(Self { sorter, past_a_binding, types: PhantomData })
    }

    /// Sorts each segment of `keys` into the same place in `sorted_keys`, and returns the part of that
    /// which is as long as `keys`.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`](crate::Error::Invalid) for bits that the key does not have. Otherwise [those of recording a
    /// primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        keys: impl Into<Input<'a, 'b, K>>,
        segments: Segments<'b>,
        sorted_keys: impl Into<Slice<'a, K>>,
        options: SortOptions<'b, V>,
    ) -> Result<Slice<'a, K>> {
        let (keys, sorted_keys) = (keys.into().plain()?, sorted_keys.into());
        let (gpu, others) = (rec.gpu(), segments.among(Default::default()));
        let (job, arguments) = options.job(gpu, others, keys, sorted_keys)?;
        let layout = Layout::of(Some(segments), keys.capacity())?;
        segments.among(Default::default()).check_fits_bindings(gpu)?;
        let past_a_binding =
            segments.as_offsets().filter(|_| arguments.check_fits_bindings(gpu).is_err());
        rec.batch("segmented_sort", None, |rec| match past_a_binding {
            Some(offsets) => self.past_a_binding.get()?.record(rec, job, offsets),
            None => self.sorter.record(rec, job, layout),
        })
        .map_err(|error| options.renamed(error))?;
        sorted_keys.with_length(keys.length())
    }
}

/// A [`SegmentedSort`] with none of a call's checks. Short segments are merged in workgroup memory, and
/// long ones take radix passes.
#[derive(Clone, Debug)]
pub(crate) struct SegmentSorter {
    planner: Planner,
    short: Merges,
    long: Deferred<Passes>,
}

impl SegmentSorter {
    pub fn new(kernels: &KernelCache, key: KeyType, value_size: usize) -> Result<Self> {
        let (tuning, value_size) = (kernels.tuning(), check_element_size(value_size)?);
        let sorting = Sorting { key, value_size, is_segmented: true };
        let long =
            sort::long_variant(tuning, sorting).unwrap_or_else(|| sort::variant(tuning, sorting));
        Ok(Self {
            planner: Planner::new(kernels)?,
            short: Merges::new(kernels, &merge_sort::of_numbers(tuning, sorting), true)?,
            long: Deferred::new(kernels, long, Passes::new),
        })
    }

    pub fn record<K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        job: Job<'_, K, V>,
        layout: Layout<'_>,
    ) -> Result<()> {
        let Some(mut pieces) = layout.pieces(job.chunks(rec.gpu(), "keys")?) else {
            return self.record_within_a_binding(rec, job, layout);
        };
        pieces.try_for_each(|piece| {
            let job = job.within(piece.keys())?;
            job.check_rows_fit(rec.gpu())?;
            self.record_within_a_binding(rec, job, piece.layout())
        })
    }

    fn record_within_a_binding<K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        job: Job<'_, K, V>,
        layout: Layout<'_>,
    ) -> Result<()> {
        let sizes = Sizes { tile: self.short.tile, block: self.long.variant().shape.block() };
        let parts = self.planner.record(rec, layout, job.length, sizes)?;
        let spare = job.spare(rec, parts.blocks()?.is_some() || Merges::needs_a_copy(&job))?;
        let spare = spare.pairs();
        if let Some((batches, bindings)) = parts.batches()? {
            let grid = Grid::tiled(batches, Tiling::of(1));
            self.short.sort_tiles(rec, (job, spare), &bindings, grid)?;
        }
        let Some((blocks, bindings)) = parts.blocks()? else { return Ok(()) };
        let begins_in_output = job.is_in_place() && job.digits(DIGIT_BITS) % 2 == 1;
        let job = if begins_in_output { self.short.moved_aside(rec, job, spare)? } else { job };
        self.long.get()?.record(rec, (job, spare), Some((blocks, &bindings)))
    }
}
