//! Driving the kernels of the engine.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::engine::Source;
use lanework_recipes::{Shape, Variant};

use super::{Deferred, compile};
use crate::authoring::is_in_place;
use crate::{
    Argument, Bindings, Grid, Iota, Kernel, KernelCache, Lease, Length, Recorder, Result, Slice,
    Tiling, parameters,
};

/// The first of two passes: the total of each span of the input.
#[derive(Clone, Debug)]
pub(crate) struct Spans {
    total_spans: Kernel,
    shape: Shape,
}

impl Spans {
    pub fn new(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        let total_spans = compile(kernels, variant, "total_spans")?;
        Ok(Self { total_spans, shape: variant.shape })
    }

    fn blocks(&self, length: Length<'_>) -> u32 {
        length.capacity().div_ceil(self.shape.block() as usize) as u32
    }

    fn tiling(&self) -> Tiling {
        Tiling::of(self.shape.block()).at_most(self.shape.spans)
    }

    /// Returns the totals, to bind as `span_totals`. An input of one span needs none.
    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        bindings: &Bindings<'_>,
        length: Length<'_>,
    ) -> Result<Option<Lease<u32>>> {
        let spans = self.blocks(length).min(self.shape.spans);
        if spans <= 1 {
            return Ok(None);
        }
        let totals = rec.scratch((spans * self.shape.carry_words) as usize)?;
        let grid = Grid::tiled(length, self.tiling());
        self.total_spans.record(rec, bindings.clone().bind("span_totals", &totals), grid)?;
        Ok(Some(totals))
    }
}

/// Emits every tile of an input: in one dispatch if it is small, in a single pass if it is large and
/// the variant has one, and otherwise in two passes.
#[derive(Clone, Debug)]
pub(crate) struct Engine {
    spans: Spans,
    emit_spans: Kernel,
    tree: Option<Deferred<Tree>>,
}

/// As in tree.wgsl.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct TreeParams {
    stalled_blocks: u32,
}

parameters!(TreeParams { stalled_blocks });

#[derive(Clone, Debug)]
struct Tree {
    single_pass: Kernel,
    clear: Iota,
    params: TreeParams,
}

impl Tree {
    fn new(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        Ok(Self {
            single_pass: compile(kernels, variant, "single_pass")?,
            clear: Iota::new(kernels)?,
            params: TreeParams {
                stalled_blocks: variant.single_pass.map_or(0, |pass| pass.stalled_blocks),
            },
        })
    }
}

impl Engine {
    pub fn new(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        Ok(Self {
            spans: Spans::new(kernels, variant)?,
            emit_spans: compile(kernels, variant, "emit_spans")?,
            tree: variant.single_pass.map(|_| Deferred::new(kernels, variant.clone(), Tree::new)),
        })
    }

    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        bindings: Bindings<'_>,
        length: Length<'_>,
    ) -> Result<()> {
        // Each grid has a workgroup to spare, which finishes an input that turns out to be empty.
        if let Some((tree, look_ahead, words)) = self.tree_for(rec, length) {
            let (tree, state) = (tree.get()?, rec.scratch::<u32>(words as usize)?);
            tree.clear.clear(rec, state.as_slice())?;
            rec.time_with_next();
            let tiling = Tiling::of(self.spans.shape.block()).plus(look_ahead + 1);
            return tree.single_pass.record(
                rec,
                bindings
                    .bind("tree", &state)
                    .bind("tree_params", Argument::checked_params(&tree.params)),
                Grid::tiled(length, tiling),
            );
        }
        let totals = self.spans.record(rec, &bindings, length)?;
        let grid = Grid::tiled(length, self.spans.tiling().plus(1));
        self.emit_spans.record(rec, bindings.bind("span_totals", totals.as_ref()), grid)
    }

    /// The tree, its look-ahead and its size in words, if a single pass pays and fits the device.
    fn tree_for(
        &self,
        rec: &Recorder<'_>,
        length: Length<'_>,
    ) -> Option<(&Deferred<Tree>, u32, u32)> {
        let (tree, blocks, limits) =
            (self.tree.as_ref()?, self.spans.blocks(length), rec.gpu().limits());
        let constants = tree.variant().single_pass?;
        let (look_ahead, words) = (constants.look_ahead, constants.tree_words(blocks)?);
        let fits = blocks + look_ahead
            < limits.max_compute_workgroups_per_dimension.saturating_pow(3)
            && u64::from(words) * 4 <= limits.max_storage_buffer_binding_size;
        // An input that stays in the cache is read twice for next to nothing.
        (fits && blocks > look_ahead.max(1)).then_some((tree, look_ahead, words))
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
        let engine = |source| Deferred::new(kernels, variant(source), Engine::new);
        let engines =
            Self { separate: engine(Source::Separate), in_place: engine(Source::InPlace) };
        if usual == Source::InPlace { &engines.in_place } else { &engines.separate }.get()?;
        Ok(engines)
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
