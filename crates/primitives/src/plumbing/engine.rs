//! Driving the kernels of the engine.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::engine::{LONE_BLOCKS, SinglePass, Source};
use lanework_recipes::{Shape, Variant};

use super::{Deferred, compile, compile_each};
use crate::authoring::is_in_place;
use crate::{
    Argument, Bindings, Grid, Kernel, KernelCache, Lease, Length, Recorder, Result, Slice, Tiling,
    parameters,
};

/// The first of two passes: the total of each span of the input.
#[derive(Clone, Debug)]
pub(crate) struct Spans {
    total_spans: Kernel,
    shape: Shape,
}

impl Spans {
    /// With the kernel of the `second` pass.
    pub fn new(kernels: &KernelCache, variant: &Variant, second: &str) -> Result<(Self, Kernel)> {
        let [total_spans, second] = compile_each(kernels, variant, ["total_spans", second])?;
        Ok((Self { total_spans, shape: variant.shape }, second))
    }

    /// A workgroup for each span, and one to spare, which finishes an input that turns out to be empty.
    pub fn grid<'a>(&self, length: Length<'a>) -> Grid<'a> {
        Grid::tiled(length, Tiling::of(self.shape.block()).at_most(self.shape.spans).plus(1))
    }

    /// Returns the totals, to bind as `span_totals`.
    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        bindings: &Bindings<'_>,
        length: Length<'_>,
    ) -> Result<Lease<u32>> {
        let spans = blocks(self.shape, length).clamp(1, self.shape.spans);
        let totals = rec.scratch((spans * self.shape.carry_words) as usize)?;
        let bindings = bindings.clone().bind("span_totals", &totals);
        self.total_spans.record(rec, bindings, self.grid(length))?;
        Ok(totals)
    }

    /// The same, unless the input is one span, before which there is nothing.
    pub fn record_if_several(
        &self,
        rec: &mut Recorder<'_>,
        bindings: &Bindings<'_>,
        length: Length<'_>,
    ) -> Result<Option<Lease<u32>>> {
        let are_several = blocks(self.shape, length) > LONE_BLOCKS && self.shape.spans > 1;
        are_several.then(|| self.record(rec, bindings, length)).transpose()
    }
}

fn blocks(shape: Shape, length: Length<'_>) -> u32 {
    length.capacity().div_ceil(shape.block() as usize) as u32
}

/// Emits every tile of an input: in one dispatch if it is small, in a single pass if it is large and
/// the variant has one, and otherwise in two passes.
#[derive(Clone, Debug)]
pub(crate) struct Engine {
    spans: Spans,
    emit_spans: Kernel,
    single_pass: Option<(SinglePass, Deferred<Kernel>)>,
}

/// As in single_pass.wgsl.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct PassParams {
    takes_leftovers: u32,
    stalled_blocks: u32,
}

parameters!(PassParams { takes_leftovers, stalled_blocks });

impl Engine {
    pub fn new(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        let build = |kernels: &_, variant: &_| compile(kernels, variant, "single_pass");
        let deferred = |pass| (pass, Deferred::new(kernels, variant.clone(), build));
        let two_passes = variant.two_passes.as_deref().unwrap_or(variant);
        let (spans, emit_spans) = Spans::new(kernels, two_passes, "emit_spans")?;
        Ok(Self { spans, emit_spans, single_pass: variant.single_pass.map(deferred) })
    }

    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        bindings: Bindings<'_>,
        length: Length<'_>,
    ) -> Result<()> {
        let limits = rec.gpu().limits();
        let fits = |&(workgroups, words): &(u32, u32)| {
            workgroups <= limits.max_compute_workgroups_per_dimension.saturating_pow(3)
                && u64::from(words) * 4 <= limits.max_storage_buffer_binding_size
        };
        if let Some((pass, kernel)) = &self.single_pass
            && let Some((workgroups, words)) =
                pass.plan(blocks(kernel.variant().shape, length)).filter(fits)
        {
            let (single_pass, tree) = (kernel.get()?, rec.scratch::<u32>(words as usize)?);
            let grid = Grid::tiled(length, Tiling::fixed(workgroups));
            return (0..=pass.may_leave_blocks.into()).try_for_each(|takes_leftovers| {
                let params = PassParams { takes_leftovers, stalled_blocks: pass.stalled_blocks };
                let bindings = (bindings.clone().bind("tree", &tree))
                    .bind("pass_params", Argument::checked_params(&params));
                match takes_leftovers {
                    0 => single_pass.clear_and_record(rec, &tree, bindings, grid),
                    _ => single_pass.record(rec, bindings, grid),
                }
            });
        }
        let totals = self.spans.record_if_several(rec, &bindings, length)?;
        let bindings = bindings.bind("span_totals", totals.as_ref());
        self.emit_spans.record(rec, bindings, self.spans.grid(length))
    }
}

/// The engines of a scan, which may be asked to work in place.
#[derive(Clone, Debug)]
pub(crate) struct ScanEngines {
    separate: Deferred<Engine>,
    in_place: Deferred<Engine>,
}

impl ScanEngines {
    /// Compiles the engine for the `usual` source now.
    pub fn new(
        kernels: &KernelCache,
        usual: Source,
        variant: impl Fn(Source) -> Variant,
    ) -> Result<Self> {
        let engines = Self::deferred(kernels, variant);
        if usual == Source::InPlace { &engines.in_place } else { &engines.separate }.get()?;
        Ok(engines)
    }

    pub fn deferred(kernels: &KernelCache, variant: impl Fn(Source) -> Variant) -> Self {
        let engine = |source| Deferred::new(kernels, variant(source), Engine::new);
        Self { separate: engine(Source::Separate), in_place: engine(Source::InPlace) }
    }

    pub fn variant(&self) -> &Variant {
        self.separate.variant()
    }

    /// Binds `input` and `output`, and records.
    pub fn record<'a, In: Pod, Out: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        bindings: Bindings<'a>,
        (input, output): (Slice<'a, In>, Slice<'a, Out>),
        length: Length<'_>,
    ) -> Result<()> {
        let bindings = bindings.bind("output", output.uncounted());
        match is_in_place(input, output) {
            true => self.in_place.get()?.record(rec, bindings, length),
            false => {
                self.separate.get()?.record(rec, bindings.bind("input", input.uncounted()), length)
            }
        }
    }
}
