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

/// A radix sort for one type of key and one size of value, with none of a call's checks.
#[derive(Clone, Debug)]
pub(crate) struct Sorter {
    merges: Merges,
    sweep: Option<Sweep>,
    passes: Deferred<Passes>,
    /// With the fewest keys that they are for.
    long_passes: Option<(Deferred<Passes>, usize)>,
}

impl Sorter {
    pub fn new(kernels: &KernelCache, key: KeyType, value_size: usize) -> Result<Self> {
        let (tuning, value_size) = (kernels.tuning(), check_element_size(value_size)?);
        let sorting = Sorting { key, value_size, is_segmented: false };
        let sweep = sweep::variant(tuning, sorting).map(|it| Sweep::new(kernels, &it));
        let long = sort::long_variant(tuning, sorting).filter(|_| sweep.is_none());
        let long = long.map(|long| Deferred::new(kernels, long, Passes::new));
        let passes = Deferred::new(kernels, sort::variant(tuning, sorting), Passes::new);
        if sweep.is_none() {
            passes.get()?;
        }
        Ok(Self {
            merges: Merges::new(kernels, &merge_sort::of_numbers(tuning, sorting), false)?,
            sweep: sweep.transpose()?,
            passes,
            long_passes: long.map(|long| (long, tuning.get(&sort::LONG_KEYS) as usize)),
        })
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
            false => self.digits(&job) > 1 || job.is_in_place(),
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

    fn sweep_for<K, V>(&self, job: &Job<'_, K, V>) -> Option<&Sweep> {
        self.sweep.as_ref().filter(|_| job.length.capacity() <= sweep::MOST_KEYS)
    }

    fn digits<K: Pod, V: Pod>(&self, job: &Job<'_, K, V>) -> u32 {
        job.digits(self.sweep_for(job).map_or(DIGIT_BITS, |sweep| sweep.digit_bits))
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
        if job.is_in_place() && self.digits(&job) % 2 == 1 {
            job = self.merges.moved_aside(rec, job, spare)?;
        }
        if let Some(sweep) = self.sweep_for(&job) {
            return sweep.record(rec, (job, spare));
        }
        let passes = match &self.long_passes {
            Some((long, fewest_keys)) if job.length.capacity() >= *fewest_keys => long,
            _ => &self.passes,
        };
        passes.get()?.record(rec, (job, spare), None)
    }
}
