use std::marker::PhantomData;

use lanework_recipes::segmented;

use crate::authoring::check_room;
use crate::fold::Scans;
use crate::plumbing::{SegmentScans, compile, traffic};
use crate::{
    Argument, Bindings, Element, Fold, Grid, Input, Kernel, KernelCache, Lease, Length, Prefix,
    Recorder, Result, Segments, Slice, Tiling,
};

/// A scan that starts afresh in each segment. Items in no segment have their output left untouched.
///
/// Order and size are as for [`SegmentedReduce`](crate::SegmentedReduce). `output` is in a buffer of its
/// own, or starts at the same element as `input`. Scratch is that of a [`Scan`](crate::Scan), and a bit
/// for each item.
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
        segments.capacity(length.capacity())?;
        rec.batch("segmented_scan", traffic(length, size_of::<In>() + size_of::<Out>()), |rec| {
            let (marks, bounds) = self.marker.record(rec, length, segments)?;
            let cuts = [("marks", (&marks).into()), ("bounds", (&bounds).into())];
            self.scans.record(rec, &cuts, (&input, output), (prefix, length))
        })?;
        output.with_length(length)
    }
}

/// Turns segments into a bit for each item; see mark_cuts.wgsl.
#[derive(Clone, Debug)]
struct Marker {
    start_marks: Kernel,
    mark_offsets: Kernel,
    tile: u32,
}

impl Marker {
    fn new(kernels: &KernelCache) -> Result<Self> {
        let variant = segmented::marker(kernels.tuning());
        Ok(Self {
            start_marks: compile(kernels, &variant, "start_marks")?,
            mark_offsets: compile(kernels, &variant, "mark_offsets")?,
            tile: variant.shape.tile(),
        })
    }

    fn record(
        &self,
        rec: &mut Recorder<'_>,
        items: Length<'_>,
        segments: Segments<'_>,
    ) -> Result<(Lease<u32>, Lease<[u32; 2]>)> {
        let (marks, bounds) = (rec.scratch(items.capacity() / 32 + 1)?, rec.scratch(1)?);
        let (offsets, params) = (segments.as_offsets(), segments.params());
        let bindings = (Bindings::new().bind("marks", &marks).bind("items", items))
            .bind("bounds", &bounds)
            .bind("offsets", offsets)
            .bind("cut_params", Argument::checked_params(&params));
        let words = Grid::tiled(items, Tiling::of(32 * self.tile).plus(1));
        self.start_marks.record(rec, bindings.clone(), words)?;
        if let Some(offsets) = offsets {
            self.mark_offsets.record(rec, bindings, Grid::tiled(offsets, Tiling::of(self.tile)))?;
        }
        Ok((marks, bounds))
    }
}
