//! Each case is one call through the public API, with a check of its result.

mod folds;
mod keyed;
mod matrices;
mod selections;
mod sorts;

use std::fmt;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use lanework_primitives::{Gpu, KernelCache, Recorder, Slice};

use crate::Data;

/// A call that is ready to be timed.
pub struct Case {
    /// Records it.
    pub record: Box<Record>,
    check: Box<Check>,
}

type Record = dyn Fn(&mut Recorder<'_>) -> lanework_primitives::Result<()> + Send;
type Check = dyn Fn(&Gpu, &Data) -> Result<()> + Send;

impl Case {
    /// Both closures see the buffers in `state`.
    fn new<S: Clone + Send + 'static>(
        state: S,
        record: impl Fn(&mut Recorder<'_>, &S) -> lanework_primitives::Result<()> + Send + 'static,
        check: impl Fn(&Gpu, &Data, &S) -> Result<()> + Send + 'static,
    ) -> Result<Self> {
        let copy = state.clone();
        Ok(Self {
            record: Box::new(move |rec| record(rec, &state)),
            check: Box::new(move |gpu, data| check(gpu, data, &copy)),
        })
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Case")
    }
}

type Build = fn(&KernelCache, &Data) -> Result<Case>;

/// A case that can be built for any data.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// Its name on the scoreboard.
    pub name: &'static str,
    /// The `cargo bench` target that has it.
    pub family: &'static str,
    build: Build,
}

impl Kind {
    /// Builds the case.
    pub fn built(&self, kernels: &KernelCache, data: &Data) -> Result<Case> {
        (self.build)(kernels, data)
    }

    /// Builds the case, runs it once and checks the result.
    pub fn checked(&self, kernels: &KernelCache, data: &Data) -> Result<Case> {
        let case = self.built(kernels, data)?;
        kernels.gpu().run(&case.record)?;
        (case.check)(kernels.gpu(), data)
            .with_context(|| format!("{} of {}", self.name, data.words.len()))?;
        Ok(case)
    }

    /// The fewest words on which it is what its name says.
    pub fn least_size(&self) -> usize {
        if self.family == "matmul" { matrices::SIDE.pow(2) } else { 0 }
    }

    /// Whether CUB and lampshade are timed on it too.
    pub fn is_headline(&self) -> bool {
        HEADLINES.contains(&self.name)
    }
}

const HEADLINES: [&str; 10] = [
    "copy",
    "reduce",
    "scan",
    "scan_f32",
    "compact_flags",
    "compact_predicate",
    "histogram",
    "run_length",
    "sort_keys",
    "sort_pairs",
];

/// Every case.
pub fn all() -> impl Iterator<Item = Kind> {
    let tables = [folds::CASES, selections::CASES, keyed::CASES, sorts::CASES, matrices::CASES];
    tables.into_iter().flatten().map(|&(family, name, build)| Kind { name, family, build })
}

type Table = &'static [(&'static str, &'static str, Build)];

fn read<'a, T: Pod>(gpu: &Gpu, slice: impl Into<Slice<'a, T>>) -> Result<Vec<T>> {
    Ok(gpu.read(slice)?.wait()?)
}

fn expect<'a, T: Pod + PartialEq>(
    gpu: &Gpu,
    slice: impl Into<Slice<'a, T>>,
    expected: impl IntoIterator<Item = T>,
) -> Result<()> {
    ensure!(read(gpu, slice)?.into_iter().eq(expected), "the result is wrong");
    Ok(())
}
