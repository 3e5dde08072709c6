//! Scanning segments a chunk at a time: mark_cuts.wgsl, and then segmented_scan.wgsl.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::segmented;

use crate::authoring::Chunks;
use crate::fold::Scans;
use crate::plumbing::{ChunkScan, SegmentScans, compile_each};
use crate::{
    Argument, Bindings, Grid, Input, Kernel, KernelCache, Lease, Length, Prefix, Recorder, Result,
    Segments, Slice, Tiling, parameters,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MarkParams {
    origin: u32,
    capacity: u32,
    has_first_offset: u32,
}

parameters!(MarkParams { origin, capacity, has_first_offset });

#[derive(Clone, Debug)]
pub(super) struct Scanner {
    start_marks: Kernel,
    mark_offsets: Kernel,
    tile: u32,
    pub scans: SegmentScans,
}

/// One call of a [`Scanner`].
pub(super) struct Scanning<'a, In> {
    scanner: &'a Scanner,
    scan: ChunkScan<'a, In>,
    items: Slice<'a, In>,
    segments: Segments<'a>,
    chunks: Chunks,
}

impl Scanner {
    pub fn new(kernels: &KernelCache, scans: Scans) -> Result<Self> {
        let variant = |fold: &_, mode| segmented::scan(kernels.tuning(), fold, mode);
        let (scans, marker) =
            (SegmentScans::new(kernels, scans, variant)?, segmented::marker(kernels.tuning()));
        let [start_marks, mark_offsets] =
            compile_each(kernels, &marker, ["start_marks", "mark_offsets"])?;
        Ok(Self { start_marks, mark_offsets, tile: marker.shape.tile(), scans })
    }

    pub fn begin<'a, In: Pod>(
        &'a self,
        rec: &Recorder<'_>,
        input: &'a Input<'a, 'a, In>,
        segments: Segments<'a>,
        (chunks, prefix): (Chunks, Prefix),
    ) -> Result<Scanning<'a, In>> {
        let scan = self.scans.begin(rec, input, chunks, prefix)?;
        Ok(Scanning { scanner: self, scan, items: input.slice, segments, chunks })
    }

    /// The marks and the bounds of the `items` in `range`.
    fn mark(
        &self,
        rec: &mut Recorder<'_>,
        (items, range): (Length<'_>, Range<usize>),
        segments: Segments<'_>,
    ) -> Result<(Lease<u32>, Lease<[u32; 2]>)> {
        let (marks, bounds, cuts) =
            (rec.scratch(range.len() / 32 + 1)?, rec.scratch(1)?, segments.params());
        let chunk = MarkParams {
            origin: range.start as u32,
            capacity: range.len() as u32,
            has_first_offset: 1,
        };
        let bindings = (Bindings::new().bind("marks", &marks).bind("items", items))
            .bind("bounds", &bounds)
            .bind("cut_params", Argument::checked_params(&cuts));
        let words = Grid::tiled(items.within(range), Tiling::of(32 * self.tile).plus(1));
        self.start_marks.record(
            rec,
            bindings.clone().bind("mark_params", Argument::checked_params(&chunk)),
            words,
        )?;
        if let Some(offsets) = segments.as_offsets() {
            for range in
                Chunks::new(rec.gpu(), "offsets", offsets.capacity(), &[offsets.untyped()])?
                    .ranges()
            {
                let params = MarkParams { has_first_offset: (range.start == 0).into(), ..chunk };
                let offsets = offsets.slice(range)?;
                let bindings = (bindings.clone().bind("offsets", offsets))
                    .bind("mark_params", Argument::checked_params(&params));
                self.mark_offsets.record(
                    rec,
                    bindings,
                    Grid::tiled(offsets, Tiling::of(self.tile)),
                )?;
            }
        }
        Ok((marks, bounds))
    }
}

impl<In: Pod> Scanning<'_, In> {
    /// Scans the next chunk into `output`, which is for that chunk alone.
    pub fn record<Out: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        index: usize,
        output: Slice<'_, Out>,
    ) -> Result<()> {
        let range = self.chunks.range(index);
        let (marks, bounds) =
            self.scanner.mark(rec, (self.items.length(), range.clone()), self.segments)?;
        let (cuts, items) =
            ([("marks", (&marks).into()), ("bounds", (&bounds).into())], self.items.slice(range)?);
        self.scan.record(rec, (index, items.length()), &cuts, output)
    }
}
