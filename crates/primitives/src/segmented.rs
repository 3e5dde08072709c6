//! Scan and reduce over segments that are given by offsets or by a width.

use std::marker::PhantomData;

use lanework_shaders::variants;

use crate::plumbing::{Arguments, Engine, ScanEngines, check_room, compile, traffic};
use crate::{
    Argument, Bindings, Element, Error, Fold, Grid, Input, Kernel, KernelCache, Length, Prefix,
    Recorder, Result, Slice,
};

/// How an input is cut into segments. Speed does not depend on how their sizes vary.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Segments<'a>(Cuts<'a>);

#[derive(Clone, Copy, Debug)]
enum Cuts<'a> {
    Offsets(Slice<'a, u32>),
    Rows(u32),
}

impl<'a> Segments<'a> {
    /// Segment s is the items from `offsets[s]` up to `offsets[s + 1]`, so n + 1 offsets make n
    /// segments, as from [`ScanOptions::offsets`](crate::ScanOptions::offsets).
    ///
    /// An offset past the input's length counts as that length. Offsets that are not sorted give
    /// unspecified values, within the output and in bounded time.
    pub fn offsets(offsets: impl Into<Slice<'a, u32>>) -> Self {
        Self(Cuts::Offsets(offsets.into()))
    }

    /// Rows of `width` items, which must divide the input's capacity. A row that a GPU length cuts
    /// short is left out.
    pub fn rows(width: u32) -> Self {
        Self(Cuts::Rows(width))
    }

    /// The most segments that there can be.
    fn capacity(&self, items: usize) -> Result<usize> {
        match self.0 {
            Cuts::Offsets(offsets) => Ok(offsets.capacity().saturating_sub(1)),
            Cuts::Rows(width) if width > 0 && items.is_multiple_of(width as usize) => {
                Ok(items / width as usize)
            }
            Cuts::Rows(width) => Err(Error::invalid(
                "segments",
                format!("{items} items are not whole rows of {width}"),
            )),
        }
    }

    fn as_offsets(&self) -> Option<Slice<'a, u32>> {
        if let Cuts::Offsets(offsets) = self.0 { Some(offsets) } else { None }
    }

    fn arguments(&self) -> Arguments<'a> {
        self.as_offsets()
            .into_iter()
            .fold(Arguments::default(), |all, offsets| all.reads("offsets", offsets))
    }
}

/// Merges the segments' bounds into the items; see mark_segments.wgsl.
#[derive(Clone, Debug)]
struct Marker(Kernel);

impl Marker {
    fn new(kernels: &KernelCache) -> Result<Self> {
        compile(kernels, &variants::mark_segments(kernels.tuning()), "mark_segments").map(Self)
    }

    /// Marks, then hands `emit` the bindings with the directory added, and the number of positions.
    fn record<In: Element>(
        &self,
        rec: &mut Recorder<'_>,
        input: &Input<'_, In>,
        segments: Segments<'_>,
        emit: impl FnOnce(&mut Recorder<'_>, Bindings<'_>, Length<'_>) -> Result<()>,
    ) -> Result<()> {
        let (items, offsets) = (input.slice.length(), segments.as_offsets());
        let markers =
            offsets.map_or(segments.capacity(items.capacity())? + 1, |offsets| offsets.capacity());
        let most = items.capacity() as u64 + markers as u64;
        Error::check_limit("the number of items and segments", most, 1 << 31, "2^31 together")?;

        let entries = (most as usize).div_ceil(32);
        let (directory, positions) =
            (rec.scratch::<[u32; 2]>(entries + 1)?, rec.scratch::<u32>(1)?);
        // No row is wider than the input unless that is empty.
        let width = if let Cuts::Rows(width) = segments.0 { width.min(1 << 31) } else { 0 };
        let bindings = (offsets, &directory, &positions, Argument::params(&width), items);
        self.0.record(rec, bindings, Grid::over(entries.max(1)))?;

        let is_counted = items.count().is_some()
            || offsets.is_some_and(|offsets| offsets.length().count().is_some());
        let length = if is_counted {
            Length::on_gpu(&positions, most as usize)?
        } else {
            (most as usize).into()
        };
        emit(rec, input.bindings().bind("directory", &directory), length)
    }
}

/// Combines the items of each segment. An empty segment gives the identity.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let row_sums = SegmentedReduce::new(&KernelCache::new(&gpu), Operator::sum())?;
/// let (matrix, sums) = (gpu.upload(&[1, 2, 3, 4, 5, 6])?, gpu.zeroed::<i32>(2)?);
/// gpu.run(|rec| row_sums.record(rec, &matrix, Segments::rows(3), &sums))?;
/// assert_eq!(gpu.read(&sums)?.wait()?, [6, 15]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Order:** kept. Floats are the same bits on every run. Argmin gives an index in the whole input.
/// - **Aliasing:** `output` is in a buffer of its own.
/// - **Size:** each slice fits one binding.
/// - **Scratch:** 2 bits for each item and segment, and under 1% of the input.
#[derive(Clone, Debug)]
pub struct SegmentedReduce<In, Out = In> {
    marker: Marker,
    engine: Engine,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> SegmentedReduce<In, Out> {
    /// Compiles a reduction by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        let engine = Engine::new(
            kernels,
            &variants::segmented_reduce(kernels.tuning(), &fold.into().resolved?),
        )?;
        Ok(Self { marker: Marker::new(kernels)?, engine, types: PhantomData })
    }

    /// Writes the total of each segment of `input` to `output`.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, In>>,
        segments: Segments<'a>,
        output: impl Into<Slice<'a, Out>>,
    ) -> Result<()> {
        let input = input.into();
        let output =
            check_room("output", output.into(), segments.capacity(input.slice.capacity())?)?;
        let arguments = segments.arguments().reads("input", input.slice).writes("output", output);
        arguments.extras(&input).check(rec.gpu())?.check_fits_bindings(rec.gpu())?;
        rec.batch("segmented_reduce", traffic(input.slice.length(), size_of::<In>()), |rec| {
            self.marker.record(rec, &input, segments, |rec, bindings, positions| {
                let bindings =
                    bindings.bind("input", input.slice.uncounted()).bind("output", output);
                self.engine.record(rec, bindings, positions)
            })
        })
    }
}

/// A scan that starts afresh in each segment. Items in no segment have their output left untouched.
///
/// Order, size and scratch are as for [`SegmentedReduce`]. `output` is in a buffer of its own, or
/// starts at the same element as `input`.
#[derive(Clone, Debug)]
pub struct SegmentedScan<In, Out = In> {
    marker: Marker,
    engines: ScanEngines,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> SegmentedScan<In, Out> {
    /// Compiles a scan by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        let fold = fold.into().resolved?;
        let variant = |source| variants::segmented_scan(kernels.tuning(), &fold, source);
        let engines = ScanEngines::new::<In, Out>(kernels, variant)?;
        Ok(Self { marker: Marker::new(kernels)?, engines, types: PhantomData })
    }

    /// Scans each segment of `input`, and returns the part of `output` that is as long as `input`.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, In>>,
        segments: Segments<'a>,
        output: impl Into<Slice<'a, Out>>,
        prefix: Prefix,
    ) -> Result<Slice<'a, Out>> {
        let (input, params) = (input.into(), prefix.as_word());
        let length = input.slice.length();
        let output = check_room("output", output.into(), length.capacity())?;
        let arguments = segments.arguments().maps(("input", input.slice), ("output", output));
        arguments.extras(&input).check(rec.gpu())?.check_fits_bindings(rec.gpu())?;
        rec.batch("segmented_scan", traffic(length, size_of::<In>() + size_of::<Out>()), |rec| {
            self.marker.record(rec, &input, segments, |rec, bindings, positions| {
                let bindings = bindings.bind("scan_params", Argument::params(&params));
                self.engines.record(rec, bindings, (input.slice, output), positions)
            })
        })?;
        output.with_length(length)
    }
}
