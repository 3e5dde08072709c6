//! The dispatches of into_bins/atomics.wgsl and into_bins/owners.wgsl.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::engine::Flagging;
use lanework_recipes::into_bins::Method;
use lanework_recipes::{Shape, Variant};

use crate::authoring::Column;
use crate::plumbing::{ChunkParams, Deferred, Reader, compile, largest_scratch};
use crate::{
    Argument, Bindings, Error, Grid, Input, Iota, Kernel, KernelCache, Length, Recorder, Result,
    Tiling, parameters, wgpu,
};

/// Past this, reading the input again for each window would take longer than a sort.
const MOST_OWNED_BINS: u64 = 4096;
/// lavapipe ends a thread's loops after 65,535 turns in all.
const MOST_CPU_ITEMS_A_WORKGROUP: usize = 1 << 14;

/// As in runs.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WindowParams {
    bins: u32,
    first: u32,
    len: u32,
    copies: u32,
    resumes: u32,
}

parameters!(WindowParams { bins, first, len, copies, resumes });

impl WindowParams {
    /// Those of `bins` that have at most `size` each, with as many copies as fit `room`, up to `most_copies`.
    fn all(
        bins: usize,
        size: usize,
        (room, most_copies): (u32, u32),
    ) -> impl Iterator<Item = Self> {
        (0..bins).step_by(size).map(move |first| {
            let len = size.min(bins - first) as u32;
            let copies = 1 << (room / len).clamp(1, most_copies).ilog2();
            Self { bins: bins as u32, first: first as u32, len, copies, resumes: 0 }
        })
    }

    fn bind<'a>(&'a self, bindings: &Bindings<'a>) -> Bindings<'a> {
        bindings.clone().bind("window_params", Argument::checked_params(self))
    }
}

/// One call, checked.
pub(super) struct Job<'a, In> {
    pub input: &'a Input<'a, 'a, In>,
    pub keys: Option<Column<'a>>,
    /// The user's, the edges and the output.
    pub bindings: Bindings<'a>,
    pub bins: usize,
}

#[derive(Debug)]
pub(super) struct Binner {
    pub reader: Reader,
    kernels: Kernels,
    shape: Shape,
    most_workgroups: u32,
    is_on_a_cpu: bool,
}

#[derive(Debug)]
enum Kernels {
    Atomics(Atomics),
    Owners(Owners),
}

#[derive(Debug)]
struct Atomics {
    clear: Iota,
    add_locally: Kernel,
    add_by_slots: Deferred<Kernel>,
    finish_bins: Kernel,
    stride: usize,
    local_totals: u32,
}

#[derive(Debug)]
struct Owners {
    total_spans: Kernel,
    join_spans: Kernel,
    commutes: bool,
}

impl Binner {
    pub fn new(
        kernels: &KernelCache,
        variant: &Variant,
        method: Method,
        flagging: Option<Flagging>,
    ) -> Result<Self> {
        let entry = |name| compile(kernels, variant, name);
        let compiled = match method {
            Method::Atomics { stride, local_totals } => Kernels::Atomics(Atomics {
                clear: Iota::new(kernels)?,
                add_locally: entry("add_locally")?,
                add_by_slots: Deferred::entry(kernels, variant, "add_by_slots"),
                finish_bins: entry("finish_bins")?,
                stride: stride as usize,
                local_totals,
            }),
            Method::Owners { commutes } => Kernels::Owners(Owners {
                total_spans: entry("total_spans")?,
                join_spans: entry("join_spans")?,
                commutes,
            }),
        };
        Ok(Self {
            reader: Reader::new(kernels, variant, flagging)?,
            kernels: compiled,
            shape: variant.shape,
            most_workgroups: kernels.tuning().most_workgroups,
            is_on_a_cpu: kernels.gpu().info().device_type == wgpu::DeviceType::Cpu,
        })
    }

    pub fn record<In: Pod>(&self, rec: &mut Recorder<'_>, job: &Job<'_, In>) -> Result<()> {
        match &self.kernels {
            Kernels::Atomics(atomics) => self.by_atomics(rec, atomics, job),
            Kernels::Owners(owners) => self.by_owners(rec, owners, job),
        }
    }

    fn by_atomics<In: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        kernels: &Atomics,
        job: &Job<'_, In>,
    ) -> Result<()> {
        let window = ((largest_scratch(rec.gpu()) / 4).min(1 << 31) as usize / kernels.stride)
            .clamp(1, job.bins);
        let totals = rec.scratch::<u32>(window * kernels.stride)?;
        let bindings =
            job.bindings.clone().in_module("global", &Bindings::new().bind("cells", &totals));
        let tiling = Tiling::of(self.shape.block()).at_most(self.shape.spans);
        for window in WindowParams::all(job.bins, window, (kernels.local_totals, 32)) {
            kernels.clear.clear(rec, totals.as_slice())?;
            let add = if window.len <= kernels.local_totals {
                &kernels.add_locally
            } else {
                kernels.add_by_slots.get()?
            };
            self.for_each_chunk(
                rec,
                (job, self.shape.spans),
                &window.bind(&bindings),
                |rec, _, bindings, items| add.record(rec, bindings, Grid::tiled(items, tiling)),
            )?;
            let bins = Tiling::of(self.shape.threads()).at_most(self.most_workgroups);
            kernels.finish_bins.record(
                rec,
                window.bind(&bindings),
                Grid::tiled(window.len as usize, bins),
            )?;
        }
        Ok(())
    }

    fn by_owners<In: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        kernels: &Owners,
        job: &Job<'_, In>,
    ) -> Result<()> {
        let limit = "4,096 bins for an operator that has no atomics; for more, `Sort` and then `ReduceByKey`";
        Error::check_limit("the number of bins", job.bins as u64, MOST_OWNED_BINS, limit)?;
        let (threads, span_words) =
            (self.shape.threads(), job.bins * self.shape.carry_words as usize);
        let bindable = (largest_scratch(rec.gpu()) / 4 / span_words as u64).saturating_sub(1);
        let blocks = job.input.slice.capacity().div_ceil(self.shape.block() as usize) as u64;
        let spans = blocks.min(bindable).clamp(1, self.shape.spans.into()) as u32;
        let totals = rec.scratch::<u32>((1 + spans as usize) * span_words)?;
        let bindings = job
            .bindings
            .clone()
            .bind("totals", &totals)
            .bind("spans", Length::from(spans as usize));
        let copies = (threads, if kernels.commutes { threads } else { 1 });
        self.for_each_chunk(rec, (job, spans), &bindings, |rec, index, bindings, items| {
            for window in WindowParams::all(job.bins, threads as usize, copies) {
                kernels.total_spans.record(
                    rec,
                    window.bind(&bindings),
                    Grid::tiled(items, Tiling::fixed(spans)),
                )?;
            }
            let all = WindowParams {
                bins: job.bins as u32,
                resumes: (index > 0).into(),
                ..Zeroable::zeroed()
            };
            let bins = Grid::tiled(job.bins, Tiling::of(1).at_most(self.most_workgroups));
            kernels.join_spans.record(rec, all.bind(&bindings), bins)
        })
    }

    /// Gives `add` each chunk's index, `bindings` with its items, and their length. So many `workgroups` share them.
    fn for_each_chunk<In: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (job, workgroups): (&Job<'_, In>, u32),
        bindings: &Bindings<'_>,
        mut add: impl FnMut(&mut Recorder<'_>, usize, Bindings<'_>, Length<'_>) -> Result<()>,
    ) -> Result<()> {
        let keys = Vec::from_iter(job.keys.iter().map(Column::untyped));
        let mut chunks = self.reader.chunks(rec.gpu(), ("input", job.input), &keys)?;
        if self.is_on_a_cpu {
            chunks = chunks.at_most("input", workgroups as usize * MOST_CPU_ITEMS_A_WORKGROUP)?;
        }
        chunks.ranges().enumerate().try_for_each(|(index, range)| {
            let mut read = self.reader.bind(rec, job.input, &range)?;
            job.keys
                .iter()
                .try_for_each(|keys| read.add("keys", keys.within(range.clone()), range.start))?;
            let (params, items) = (ChunkParams::of(&range), job.input.slice.slice(range)?);
            let bindings = (read.bind(bindings.clone()).bind("input", items.uncounted()))
                .bind("chunk_params", Argument::checked_params(&params));
            add(rec, index, bindings, items.length())
        })
    }
}
