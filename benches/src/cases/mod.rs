//! Each case is one call through the public API, with a check of its result.

mod columns;
mod elements;
mod folds;
mod fourier;
mod histograms;
mod into_bins;
mod keyed;
mod matrices;
mod orders;
mod searches;
mod segmented;
mod selections;
mod sorts;
pub mod sweep;
mod top_k;
mod view;

use std::fmt;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use lanework_primitives::{Gpu, KernelCache, Recorder, Slice, wgpu};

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

    fn checked(self, name: &str, gpu: &Gpu, data: &Data) -> Result<Self> {
        gpu.run(&self.record)?;
        (self.check)(gpu, data).with_context(|| format!("{name} of {}", data.words.len()))?;
        Ok(self)
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Case")
    }
}

type Build = fn(&KernelCache, &Data) -> Result<Case>;

/// A case that can be built for any data. A peer that has a case of the same name is timed beside it.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// Its name on the scoreboard.
    pub name: &'static str,
    /// The `cargo bench` target that has it.
    pub family: &'static str,
    /// The case of lanework's that it is measured against, if any.
    pub baseline: Option<&'static str>,
    /// Whether it is timed at every size, and on the portable path too.
    pub is_headline: bool,
    /// The words that it is timed on, if not the most that suit the adapter.
    pub size: Option<usize>,
    /// The fewest words on which it is what its name says.
    pub least_size: usize,
    needs: wgpu::Features,
    build: Build,
}

const fn case(family: &'static str, name: &'static str, build: Build) -> Kind {
    let needs = wgpu::Features::empty();
    Kind {
        name,
        family,
        baseline: None,
        is_headline: false,
        size: None,
        least_size: 0,
        needs,
        build,
    }
}

impl Kind {
    const fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    const fn against(self, baseline: &'static str) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    const fn on(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    const fn at_least(self, least_size: usize) -> Self {
        Self { least_size, ..self }
    }

    const fn needing(self, needs: wgpu::Features) -> Self {
        Self { needs, ..self }
    }

    /// Builds the case.
    pub fn built(&self, kernels: &KernelCache, data: &Data) -> Result<Case> {
        (self.build)(kernels, data)
    }

    /// Builds the case, runs it once and checks the result.
    pub fn checked(&self, kernels: &KernelCache, data: &Data) -> Result<Case> {
        self.built(kernels, data)?.checked(self.name, kernels.gpu(), data)
    }
}

/// Every case that `gpu` has the features for.
pub fn all(gpu: &Gpu) -> impl Iterator<Item = Kind> + use<> {
    let tables = [
        folds::CASES,
        elements::CASES,
        selections::CASES,
        histograms::CASES,
        into_bins::CASES,
        keyed::CASES,
        segmented::CASES,
        columns::CASES,
        searches::CASES,
        sorts::CASES,
        top_k::CASES,
        fourier::CASES,
        matrices::CASES,
    ];
    let features = gpu.features();
    tables.into_iter().flatten().copied().filter(move |kind| features.contains(kind.needs))
}

/// The case of this name.
pub fn named(gpu: &Gpu, name: &str) -> Result<Kind> {
    all(gpu).find(|kind| kind.name == name).with_context(|| format!("there is no case `{name}`"))
}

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
