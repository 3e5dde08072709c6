//! The dispatches of merge_sort/merge_sort.wgsl.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::Variant;
use lanework_recipes::merge_sort::LARGEST_HELD_KEY;

use super::job::{Job, Pairs};
use crate::authoring::Chunks;
use crate::plumbing::{Deferred, compile};
use crate::{Argument, Bindings, Grid, Kernel, KernelCache, Recorder, Result, Tiling, parameters};

/// As in merge_sort.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MergeParams {
    stretch: u32,
    is_backwards: u32,
}

parameters!(MergeParams { stretch, is_backwards });

#[derive(Clone, Debug)]
pub(crate) struct Merges {
    sort_tiles: Kernel,
    copy_keys: Deferred<Kernel>,
    /// `find_corners` and `merge_tiles`, which segments have no use for.
    merge: Option<[Deferred<Kernel>; 2]>,
    pub tile: u32,
}

impl Merges {
    pub fn new(kernels: &KernelCache, variant: &Variant, is_segmented: bool) -> Result<Self> {
        let later = |entry| Deferred::entry(kernels, variant, entry);
        Ok(Self {
            sort_tiles: compile(kernels, variant, "sort_tiles")?,
            copy_keys: later("copy_keys"),
            merge: (!is_segmented).then(|| ["find_corners", "merge_tiles"].map(later)),
            tile: variant.shape.tile(),
        })
    }

    /// Compiles the merging now.
    pub fn ready_to_merge(self) -> Result<Self> {
        self.merge.iter().flatten().try_for_each(|kernel| kernel.get().map(drop))?;
        Ok(self)
    }

    /// Only small keys and values of one word fit in registers while their memory is overwritten.
    pub fn needs_a_copy<K: Pod, V: Pod>(job: &Job<'_, K, V>) -> bool {
        (size_of::<K>() > LARGEST_HELD_KEY as usize && job.are_keys_in_place())
            || (size_of::<V>() != 4 && job.are_values_in_place())
    }

    /// Copies the input of `job` to `spare`, and returns the job that reads it there.
    pub fn moved_aside<'a, K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        job: Job<'a, K, V>,
        spare: Pairs<'a, K, V>,
    ) -> Result<Job<'a, K, V>> {
        let grid = Grid::tiled(job.length, Tiling::of(self.tile));
        Job { to: spare, ..job }.record(rec, self.copy_keys.get()?, &Bindings::new(), grid)?;
        Ok(Job { from: Pairs { values: job.from.values.and(spare.values), ..spare }, ..job })
    }

    /// Sorts each tile, or each batch of segments. `spare` is used only if the job [needs a copy](Self::needs_a_copy).
    pub fn sort_tiles<'a, K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (job, spare): (Job<'a, K, V>, Pairs<'a, K, V>),
        bindings: &Bindings<'_>,
        grid: Grid<'_>,
    ) -> Result<()> {
        let job = if Self::needs_a_copy(&job) { self.moved_aside(rec, job, spare)? } else { job };
        job.record(rec, &self.sort_tiles, bindings, grid)
    }

    /// Sorts a job that fits one binding.
    pub fn sort<'a, K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (job, spare): (Job<'a, K, V>, Pairs<'a, K, V>),
        bindings: &Bindings<'_>,
    ) -> Result<()> {
        let tile = self.tile as usize;
        let levels = job.length.capacity().div_ceil(tile).next_power_of_two().ilog2();
        let grid = Grid::tiled(job.length, Tiling::of(self.tile));
        (0..).zip(job.steps(spare, 1 + levels)).try_for_each(|(level, step)| match level {
            0 => self.sort_tiles(rec, (step, spare), bindings, grid),
            _ => self.merge(rec, step, tile << (level - 1), bindings),
        })
    }

    /// Merges each pair of sorted stretches.
    fn merge<K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        job: Job<'_, K, V>,
        stretch: usize,
        bindings: &Bindings<'_>,
    ) -> Result<()> {
        let [find_corners, merge_tiles] = self.merge.as_ref().expect("segments are not merged");
        let tiles = job.length.capacity().div_ceil(self.tile as usize);
        let level = stretch.div_ceil(self.tile as usize).ilog2();
        let params = MergeParams { stretch: stretch as u32, is_backwards: 1 - level % 2 };
        let corners = rec.scratch::<u32>(tiles)?;
        let bindings = (bindings.clone().bind("items", job.length))
            .bind("merge_params", Argument::checked_params(&params))
            .bind("new_corners", &corners)
            .bind("corners", &corners);
        job.record(rec, find_corners.get()?, &bindings, Grid::over(tiles))?;
        let grid = Grid::tiled(job.length, Tiling::of(self.tile));
        job.record(rec, merge_tiles.get()?, &bindings, grid)
    }

    /// Sorts a job of any size, given how to `sort` two chunks of it.
    ///
    /// Chunks are then merged with their left and their right neighbours in turn. That is an odd-even
    /// transposition sort, which is stable, and needs no more than a binding at a time.
    pub fn sort_in_chunks<'a, K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (job, spare): (Job<'a, K, V>, Pairs<'a, K, V>),
        (chunks, bindings): (Chunks, &Bindings<'_>),
        sort: impl Fn(&mut Recorder<'_>, Job<'a, K, V>, Pairs<'a, K, V>) -> Result<()>,
    ) -> Result<()> {
        if chunks.count() == 1 {
            return sort(rec, job, spare);
        }
        // With `shift`, the first chunk is alone.
        let pairs = |shift: usize| {
            let ends = (0..chunks.count() + shift).step_by(2);
            ends.map(move |at| {
                chunks.range(at.saturating_sub(shift)).start..chunks.range(at + 1 - shift).end
            })
        };
        for range in pairs(0) {
            sort(rec, job.within(range.clone())?, spare.within(range)?)?;
        }
        let rounds = (chunks.count() as u32 - 1).next_multiple_of(2);
        for (round, step) in (1..).zip(Job { from: job.to, ..job }.steps(spare, rounds)) {
            for range in pairs(round % 2) {
                self.merge(rec, step.within(range)?, chunks.size(), bindings)?;
            }
        }
        Ok(())
    }
}
