//! The dispatches of sort/passes.wgsl.

use bytemuck::Pod;
use lanework_recipes::sort::{BLOCKS_PER_SPAN, DIGITS};
use lanework_recipes::{Shape, Variant};

use super::job::{Job, Order, Pairs};
use crate::plumbing::compile_each;
use crate::{Bindings, Grid, Kernel, KernelCache, Length, Recorder, Result, Tiling};

pub(super) const DIGIT_BITS: u32 = DIGITS.ilog2();

#[derive(Clone, Debug)]
pub(super) struct Passes {
    count_digits: Kernel,
    scan_digits: Kernel,
    move_keys: Kernel,
    shape: Shape,
}

impl Passes {
    pub fn new(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        let [count_digits, scan_digits, move_keys] =
            compile_each(kernels, variant, ["count_digits", "scan_digits", "move_keys"])?;
        Ok(Self { count_digits, scan_digits, move_keys, shape: variant.shape })
    }

    /// Sorts a job whose first pass is not in place. Segments bring their blocks, and what those bind.
    pub fn record<'a, K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (job, spare): (Job<'a, K, V>, Pairs<'a, K, V>),
        segments: Option<(Length<'_>, &Bindings<'_>)>,
    ) -> Result<()> {
        let (over, per_block, bindings) = match segments {
            Some((blocks, bindings)) => (blocks, 1, bindings.clone()),
            None => (job.length, self.shape.block(), Bindings::new()),
        };
        let blocks = over.capacity().div_ceil(per_block as usize);
        let rows = 1 + blocks.div_ceil(BLOCKS_PER_SPAN as usize) + blocks;
        let counts = rec.scratch::<u32>(DIGITS as usize * rows)?;
        let bindings = bindings.bind("digit_counts", &counts);
        let dispatches = [
            (&self.count_digits, Tiling::of(per_block * BLOCKS_PER_SPAN)),
            (&self.scan_digits, Tiling::fixed(DIGITS)),
            (&self.move_keys, Tiling::of(per_block)),
        ];
        for (digit, step) in (0..).zip(job.steps(spare, job.digits(DIGIT_BITS))) {
            let bits = Some((job.bits().start + digit * DIGIT_BITS, job.bits().end));
            let step = Job { order: Order { bits, ..job.order }, ..step };
            for (kernel, tiling) in dispatches {
                step.record(rec, kernel, &bindings, Grid::tiled(over, tiling))?;
            }
        }
        Ok(())
    }
}
