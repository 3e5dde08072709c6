//! Scan and reduce over segments that are given by offsets or by a width.

use std::marker::PhantomData;

use lanework_recipes::segmented;

use crate::authoring::check_room;
use crate::fold::Scans;
use crate::plumbing::{Engine, SegmentScans, traffic};
use crate::segments::Marker;
use crate::{Element, Fold, Input, KernelCache, Prefix, Recorder, Result, Segments, Slice};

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
/// - **Order:** kept. Floats are the same bits on every run. Argmin gives an index in the whole input,
///   or with [`within_segment`](crate::Operator::within_segment), in the segment.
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
        let engine =
            Engine::new(kernels, &segmented::reduce(kernels.tuning(), &fold.into().resolved?))?;
        Ok(Self { marker: Marker::new(kernels)?, engine, types: PhantomData })
    }

    /// Writes the total of each segment of `input` to `output`.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'a, In>>,
        segments: Segments<'a>,
        output: impl Into<Slice<'a, Out>>,
    ) -> Result<()> {
        let input = input.into();
        let output =
            check_room("output", output.into(), segments.capacity(input.slice.capacity())?)?;
        let arguments =
            segments.among(input.extras()?).reads("input", input.slice).writes("output", output);
        arguments.check(rec.gpu())?.check_fits_bindings(rec.gpu())?;
        rec.batch("segmented_reduce", traffic(input.slice.length(), size_of::<In>()), |rec| {
            self.marker.record(rec, input.slice.length(), segments, |rec, directory, positions| {
                let bindings = (input.bindings().bind("directory", directory))
                    .bind("input", input.slice.uncounted())
                    .bind("output", output);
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
    scans: SegmentScans,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> SegmentedScan<In, Out> {
    /// Compiles a scan by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        Self::compile(kernels, fold.into().plain()?)
    }

    /// Compiles a sum of non-negative floats that never falls within a segment, as
    /// [`Scan::monotonic`](crate::Scan::monotonic) does.
    pub fn monotonic(kernels: &KernelCache, sum: impl Into<Fold<In, Out>>) -> Result<Self> {
        Self::compile(kernels, sum.into().monotonic()?)
    }

    fn compile(kernels: &KernelCache, scans: Scans) -> Result<Self> {
        let variant = |fold: &_, source| segmented::scan(kernels.tuning(), fold, source);
        let scans = SegmentScans::new(kernels, scans, variant)?;
        Ok(Self { marker: Marker::new(kernels)?, scans, types: PhantomData })
    }

    /// Scans each segment of `input`, and returns the part of `output` that is as long as `input`.
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'b, In>>,
        segments: Segments<'a>,
        output: impl Into<Slice<'a, Out>>,
        prefix: Prefix,
    ) -> Result<Slice<'a, Out>> {
        let input = input.into();
        let length = input.slice.length();
        let output = check_room("output", output.into(), length.capacity())?;
        let arguments =
            segments.among(input.extras()?).maps(("input", input.slice), ("output", output));
        arguments.check(rec.gpu())?.check_fits_bindings(rec.gpu())?;
        rec.batch("segmented_scan", traffic(length, size_of::<In>() + size_of::<Out>()), |rec| {
            self.marker.record(rec, length, segments, |rec, directory, positions| {
                let marks = [("directory", directory)];
                self.scans.record(rec, &marks, (&input, output), (prefix, positions))
            })
        })?;
        output.with_length(length)
    }
}
