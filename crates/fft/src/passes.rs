//! The compiled passes of a transform, and their dispatches.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lanework_fft_recipes::{Buffer, Placement, Problem, Schedule, Step, USERS_MODULE};

use crate::authoring::{ScalarType, UntypedSlice};
use crate::tables::{ChirpTables, Scratch, Table};
use crate::{
    Argument, Bindings, Entry, Error, Gpu, Grid, Kernel, KernelCache, Length, Recorder, Result,
    Tiling, parameters,
};

const MEMORY: &str = "memory";

/// As in memory.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BatchParams {
    earlier: u32,
    zero: u32,
}

parameters!(BatchParams { earlier, zero });

#[derive(Clone, Debug)]
pub(crate) struct Passes {
    each: Vec<Pass>,
    pub chirps: Vec<ChirpTables>,
    /// The points of each buffer of scratch, for one transform.
    scratch: Vec<u64>,
    precision: ScalarType,
    /// Whether work in place takes other passes.
    pub is_direct: bool,
}

#[derive(Clone, Debug)]
struct Pass {
    kernel: Kernel,
    /// By their names in memory.wgsl.
    tables: Vec<(&'static str, Table)>,
    scratch: Vec<(&'static str, usize)>,
    lines: u32,
    lines_at_once: u32,
}

/// Some of the transforms of a call, which fit their bindings.
pub(crate) struct Piece<'a> {
    pub transforms: Range<usize>,
    /// How many of them there turn out to be.
    pub length: Length<'a>,
    pub input: UntypedSlice<'a>,
    pub output: UntypedSlice<'a>,
}

impl Passes {
    /// `chirps` are any that are already made.
    pub fn new(
        kernels: &KernelCache,
        problem: &Problem,
        placement: Placement,
        mut chirps: Vec<ChirpTables>,
    ) -> Result<Self> {
        let (gpu, precision) = (kernels.gpu(), problem.precision);
        let schedule = Schedule::new(kernels.tuning(), problem, placement);
        for points in &schedule.scratch {
            check_fits(
                kernels,
                "the scratch of one transform",
                points * 2 * u64::from(precision.size()),
            )?;
        }
        let steps = Vec::from_iter(schedule.steps());
        let mut wanted = Vec::from_iter(steps.iter().filter_map(|step| Some(step.chirp?.0)));
        wanted.retain(|chirp| chirps.iter().all(|known| known.of != *chirp));
        wanted.sort_unstable_by_key(|chirp| (chirp.len, chirp.is_halved));
        wanted.dedup();
        let entry = Entry::new("fft_pass").zero_workgroup_memory(false);
        let programs = steps.iter().map(|step| (&step.program, entry.clone()));
        let tables = wanted.into_iter().map(|chirp| ChirpTables::new(kernels, precision, chirp));
        let (compiled, made) = kernels
            .side_by_side(|| kernels.kernels(programs), || tables.collect::<Result<Vec<_>>>())?;
        chirps.extend(made);
        let each = steps
            .into_iter()
            .zip(compiled)
            .map(|(step, kernel)| Pass::new(gpu, (step, kernel), precision, &chirps));
        let each = each.collect::<Result<_>>()?;
        Ok(Self {
            each,
            chirps,
            scratch: schedule.scratch,
            precision,
            is_direct: schedule.is_direct,
        })
    }

    /// Whether the user's WGSL has a use for what a call binds under `name`.
    pub fn takes(&self, name: &str) -> bool {
        self.each.iter().any(|pass| pass.kernel.takes(USERS_MODULE, name))
    }

    /// The bytes of each buffer of scratch, for one transform.
    pub fn scratch_bytes(&self) -> impl Iterator<Item = u64> {
        self.scratch.iter().map(|points| points * 2 * u64::from(self.precision.size()))
    }

    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        piece: &Piece<'_>,
        users: &[(&str, Argument<'_>)],
    ) -> Result<()> {
        let scratch = |&points: &u64| {
            Scratch::new(rec, self.precision, points as usize * piece.transforms.len())
        };
        let scratch = self.scratch.iter().map(scratch).collect::<Result<Vec<_>>>()?;
        let params = BatchParams { earlier: piece.transforms.start as u32, zero: 0 };
        let shared = [
            ("input", piece.input.into()),
            ("output", piece.output.into()),
            ("batch_params", Argument::checked_params(&params)),
        ];
        self.each.iter().try_for_each(|pass| {
            let tables = pass.tables.iter().map(|(name, table)| (*name, table.untyped().into()));
            let scratch =
                pass.scratch.iter().map(|&(name, at)| (name, scratch[at].untyped().into()));
            let bindings = (Bindings::new()
                .in_module(USERS_MODULE, &pass.among(USERS_MODULE, users.iter().copied())))
            .in_module(MEMORY, &pass.among(MEMORY, tables.chain(scratch).chain(shared)));
            let lines = times(piece.length, pass.lines as usize)?;
            pass.kernel.record(rec, bindings, Grid::tiled(lines, Tiling::of(pass.lines_at_once)))
        })
    }
}

impl Pass {
    fn new(
        gpu: &Gpu,
        (step, kernel): (Step, Kernel),
        precision: ScalarType,
        chirps: &[ChirpTables],
    ) -> Result<Self> {
        let Step { lines, lines_at_once, from, to, even_half, roots, chirp, .. } = step;
        let mut tables = vec![("roots", Table::new(gpu, precision, roots.into_iter())?)];
        if let Some((chirp, is_odd_half)) = chirp {
            let ChirpTables { points, spectra, .. } =
                chirps.iter().find(|known| known.of == chirp).expect("each has been made");
            tables.extend([
                ("chirp", points.clone()),
                ("chirp_spectrum", spectra[usize::from(is_odd_half)].clone()),
            ]);
        }
        let in_scratch = |buffer| if let Buffer::Scratch(at) = buffer { Some(at) } else { None };
        let scratch = [
            ("source", in_scratch(from)),
            ("destination", in_scratch(to)),
            ("even_half", even_half),
        ];
        let scratch = scratch.into_iter().filter_map(|(name, at)| Some((name, at?))).collect();
        Ok(Self { kernel, tables, scratch, lines, lines_at_once })
    }

    /// Those of `arguments` that its `module` takes.
    fn among<'a>(
        &self,
        module: &str,
        arguments: impl Iterator<Item = (&'a str, Argument<'a>)>,
    ) -> Bindings<'a> {
        let taken = arguments.filter(|(name, _)| self.kernel.takes(module, name));
        taken.fold(Bindings::new(), |all, (name, argument)| all.bind(name, argument))
    }
}

/// The length of so many `transforms`, at `size` each.
pub(crate) fn times(transforms: Length<'_>, size: usize) -> Result<Length<'_>> {
    let reason = "its GPU length must count whole transforms, with under 2^32 points in all";
    transforms.rescaled(size, 1).ok_or_else(|| Error::invalid("batch", reason))
}

/// The most bytes that a binding or a buffer of scratch may have.
pub(crate) fn largest_binding(kernels: &KernelCache) -> u64 {
    kernels.tuning().binding_bytes.min(kernels.gpu().limits().max_buffer_size)
}

pub(crate) fn check_fits(kernels: &KernelCache, what: &str, bytes: u64) -> Result<()> {
    Error::check_limit(
        format_args!("the size of {what}"),
        bytes,
        largest_binding(kernels),
        "max_storage_buffer_binding_size",
    )
}
