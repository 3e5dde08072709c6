//! Reducing segments that are larger than a binding, by way of a scan; see pick_totals.wgsl.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::engine::Fold;
use lanework_recipes::segmented;

use super::scanner::Scanner;
use crate::authoring::{Chunks, UntypedSlice};
use crate::plumbing::{Deferred, compile, largest_scratch};
use crate::{
    Argument, Grid, Input, Kernel, KernelCache, Prefix, Recorder, Result, Segments, Slice,
    parameters,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PickParams {
    origin: u32,
    capacity: u32,
    first_segment: u32,
}

parameters!(PickParams { origin, capacity, first_segment });

#[derive(Clone, Debug)]
pub(super) struct Picker {
    scanner: Scanner,
    pick_totals: Kernel,
}

impl Picker {
    pub fn deferred(kernels: &KernelCache, fold: Fold) -> Deferred<Self> {
        Deferred::new(
            kernels,
            segmented::picker(kernels.tuning(), &fold),
            move |kernels, variant| {
                let scanner = Scanner::new(kernels, (fold.clone(), None))?;
                Ok(Self { scanner, pick_totals: compile(kernels, variant, "pick_totals")? })
            },
        )
    }

    /// The input or one of `slices`, which are the rest of the call's, is larger than a binding.
    pub fn record<'a, In: Pod, Out: Pod>(
        &'a self,
        rec: &mut Recorder<'_>,
        (input, segments, output): (&'a Input<'a, 'a, In>, Segments<'a>, Slice<'_, Out>),
        slices: &[UntypedSlice<'_>],
    ) -> Result<()> {
        let (items, cuts) = (input.slice, segments.params());
        let chunks = self.scanner.scans.reader.chunks(rec.gpu(), ("input", input), slices)?;
        // Results may be larger than items, or than the few that are wanted.
        let chunks = chunks.at_most(
            "input",
            (largest_scratch(rec.gpu()) / 2 / size_of::<Out>() as u64) as usize,
        )?;
        let totals = Chunks::new(rec.gpu(), "output", output.capacity(), slices)?;
        let scan = self.scanner.begin(rec, input, segments, (chunks, Prefix::Inclusive))?;
        let scanned = rec.scratch::<Out>(chunks.range(0).len())?;
        for (index, range) in chunks.ranges().enumerate() {
            scan.record(rec, index, scanned.as_slice())?;
            for places in totals.ranges().filter(|places| !places.is_empty()) {
                let params = PickParams {
                    origin: range.start as u32,
                    capacity: range.len() as u32,
                    first_segment: places.start as u32,
                };
                let offsets = segments.as_offsets().map(|all| all.slice(places.start..=places.end));
                let bindings = (input.bindings().bind("scanned", &scanned))
                    .bind("items", items.length())
                    .bind("offsets", offsets.transpose()?)
                    .bind("output", output.slice(places.clone())?)
                    .bind("cut_params", Argument::checked_params(&cuts))
                    .bind("pick_params", Argument::checked_params(&params));
                self.pick_totals.record(rec, bindings, Grid::over(places.len()))?;
            }
        }
        Ok(())
    }
}
