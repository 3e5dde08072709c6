//! The dispatches of sort/sweep.wgsl.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::sort::sweep as recipe;

use super::job::{Job, Pairs};
use crate::plumbing::{Deferred, compile_each};
use crate::{
    Argument, Bindings, Grid, Iota, Kernel, KernelCache, Recorder, Result, Tiling, parameters,
};

/// As in sweep_plan.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SweepParams {
    positions: u32,
    turn: u32,
}

parameters!(SweepParams { positions, turn });

#[derive(Clone, Debug)]
pub(super) struct Sweep {
    clear: Iota,
    total_digits: Kernel,
    plan_passes: Kernel,
    sweep: Kernel,
    pub digit_bits: u32,
    tile: u32,
    counters: u32,
    binds_u16: bool,
}

impl Sweep {
    pub fn deferred(kernels: &KernelCache, recipe: recipe::Sweep) -> Deferred<Self> {
        let recipe::Sweep { variant, digit_bits, counters, binds_u16 } = recipe;
        Deferred::new(kernels, variant, move |kernels, variant| {
            let [total_digits, plan_passes, sweep] =
                compile_each(kernels, variant, ["total_digits", "plan_passes", "sweep"])?;
            Ok(Self {
                clear: Iota::new(kernels)?,
                total_digits,
                plan_passes,
                sweep,
                digit_bits,
                tile: variant.shape.tile(),
                counters,
                binds_u16,
            })
        })
    }

    /// Sorts a job whose first pass is not in place.
    pub fn record<'a, K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (job, spare): (Job<'a, K, V>, Pairs<'a, K, V>),
    ) -> Result<()> {
        let (positions, tiling) = (job.digits(self.digit_bits), Tiling::of(self.tile));
        let most_positions = (8 * size_of::<K>()).div_ceil(self.digit_bits as usize);
        let tiles = job.length.capacity().div_ceil(self.tile as usize);
        let rows = rec.scratch::<u32>((most_positions + tiles) << self.digit_bits)?;
        let plan = rec.scratch::<[u32; 4]>(1)?;
        self.clear.clear(rec, rows.as_slice())?;

        let job = Job { binds_u16: self.binds_u16, ..job };
        for (turn, step) in (0..).zip(job.steps(spare, positions)) {
            let params = SweepParams { positions, turn };
            let bindings = (Bindings::new().bind("rows", &rows))
                .bind("new_plan", &plan)
                .bind("plan", &plan)
                .bind("sweep_params", Argument::checked_params(&params));
            let mut record = |kernel, tiling| {
                step.record(rec, kernel, &bindings, Grid::tiled(job.length, tiling))
            };
            if turn == 0 {
                record(&self.total_digits, tiling.at_most(self.counters))?;
                record(&self.plan_passes, Tiling::fixed(1))?;
            }
            record(&self.sweep, tiling)?;
        }
        Ok(())
    }
}
