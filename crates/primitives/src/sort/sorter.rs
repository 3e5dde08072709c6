//! Choosing how to sort a whole input.

use bytemuck::Pod;
use lanework_recipes::merge_sort;
use lanework_recipes::sort::{self, KeyType, Sorting, sweep};

use super::job::{Job, Pairs};
use super::merges::Merges;
use super::passes::{DIGIT_BITS, Passes};
use super::sweep::Sweep;
use crate::plumbing::{Deferred, check_element_size};
use crate::{Bindings, KernelCache, Recorder, Result};

/// Kernels, and perhaps others that suit many keys.
#[derive(Clone, Debug)]
struct BySize<T> {
    usual: Deferred<T>,
    long: Option<Deferred<T>>,
    /// How many are many.
    long_keys: u32,
}

impl<T> BySize<T> {
    fn are_many(&self, keys: usize) -> bool {
        keys >= self.long_keys as usize
    }

    fn get(&self, keys: usize) -> Result<&T> {
        self.long.as_ref().filter(|_| self.are_many(keys)).unwrap_or(&self.usual).get()
    }
}

/// A radix sort for one type of key and one size of value, with none of a call's checks.
#[derive(Clone, Debug)]
pub(crate) struct Sorter {
    merges: Merges,
    sweep: Option<BySize<Sweep>>,
    /// For many keys with no values, of which every bit is ordered.
    bare_sweep: Option<Deferred<Sweep>>,
    /// Beside a sweep, these are only for more keys than that can count.
    passes: BySize<Passes>,
}

impl Sorter {
    pub fn new(kernels: &KernelCache, key: KeyType, value_size: usize) -> Result<Self> {
        let (tuning, value_size) = (kernels.tuning(), check_element_size(value_size)?);
        let sorting = Sorting { key, value_size, is_segmented: false };
        let sweep = sweep::variant(tuning, sorting).map(|usual| BySize {
            usual: Sweep::deferred(kernels, usual),
            long: sweep::long_variant(tuning, sorting).map(|long| Sweep::deferred(kernels, long)),
            long_keys: tuning.get(&sweep::LONG_KEYS),
        });
        let bare_sweep =
            sweep::bare_variant(tuning, sorting).map(|it| Sweep::deferred(kernels, it));
        let passes = |variant| Deferred::new(kernels, variant, Passes::new);
        let passes = BySize {
            usual: passes(sort::variant(tuning, sorting)),
            long: sort::long_variant(tuning, sorting).filter(|_| sweep.is_none()).map(passes),
            long_keys: tuning.get(&sort::LONG_KEYS),
        };
        let ((), merges) = kernels.side_by_side(
            || match &sweep {
                Some(sweep) => sweep.usual.get().map(drop),
                None => passes.usual.get().map(drop),
            },
            || Merges::new(kernels, &merge_sort::of_numbers(tuning, sorting), false),
        )?;
        Ok(Self { merges, sweep, bare_sweep, passes })
    }

    /// `name` is the input's, for the error if it is too long.
    pub fn record<K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        name: &str,
        job: Job<'_, K, V>,
    ) -> Result<()> {
        let chunks = job.chunks(rec.gpu(), name)?;
        let needs_spare = match self.fits_one_tile(&job) {
            true => Merges::needs_a_copy(&job),
            false => self.digits(&job)? > 1 || job.is_in_place(),
        };
        let spare = job.spare(rec, needs_spare || chunks.count() > 1)?;
        let (work, none) = ((job, spare.pairs()), Bindings::new());
        self.merges.sort_in_chunks(rec, work, (chunks, &none), |rec, job, spare| {
            self.record_within_a_binding(rec, job, spare)
        })
    }

    fn fits_one_tile<K, V>(&self, job: &Job<'_, K, V>) -> bool {
        job.length.capacity() <= self.merges.tile as usize
    }

    fn sweep_for<K: Pod, V: Pod>(&self, job: &Job<'_, K, V>) -> Result<Option<&Sweep>> {
        let keys = job.length.capacity();
        let sweep = self.sweep.as_ref().filter(|_| keys <= sweep::MOST_KEYS);
        let suited = sweep.map(|sweep| match &self.bare_sweep {
            Some(bare) if sweep.are_many(keys) && job.orders_every_bit() => bare.get(),
            _ => sweep.get(keys),
        });
        suited.transpose()
    }

    fn digits<K: Pod, V: Pod>(&self, job: &Job<'_, K, V>) -> Result<u32> {
        Ok(job.digits(self.sweep_for(job)?.map_or(DIGIT_BITS, |sweep| sweep.digit_bits)))
    }

    fn record_within_a_binding<'a, K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        mut job: Job<'a, K, V>,
        spare: Pairs<'a, K, V>,
    ) -> Result<()> {
        if self.fits_one_tile(&job) {
            return self.merges.sort(rec, (job, spare), &Bindings::new());
        }
        // Passes are arranged to end in the output, so an odd number begin there too.
        if job.is_in_place() && self.digits(&job)? % 2 == 1 {
            job = self.merges.moved_aside(rec, job, spare)?;
        }
        match self.sweep_for(&job)? {
            Some(sweep) => sweep.record(rec, (job, spare)),
            None => self.passes.get(job.length.capacity())?.record(rec, (job, spare), None),
        }
    }
}
