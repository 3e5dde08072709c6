use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::segmented::{self, NARROW_WIDTH};

use super::picker::Picker;
use crate::authoring::check_room;
use crate::plumbing::{Deferred, Quads, Reader, compile_each, traffic};
use crate::{
    Argument, Bindings, Element, Fold, Grid, Input, Kernel, KernelCache, Recorder, Result,
    Segments, Slice, Tiling, parameters,
};

/// As in reduce_tile.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct QuadParams {
    skipped: u32,
}

parameters!(QuadParams { skipped });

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
/// - **Size:** any buffers, with under 2^31 items and segments together. Past one binding, each chunk is scanned.
/// - **Scratch:** under 1% of the input and offsets, or at most 8,192 values. Past one binding, half of one.
#[derive(Clone, Debug)]
pub struct SegmentedReduce<In, Out = In> {
    reader: Reader,
    find_corners: Kernel,
    reduce_segments: Kernel,
    reduce_rows: Kernel,
    join_spans: Kernel,
    /// With the widest rows that it takes, and how many go to a workgroup.
    narrow: (Deferred<Kernel>, u32, u32),
    step: u32,
    picker: Deferred<Picker>,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> SegmentedReduce<In, Out> {
    /// Compiles a reduction by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        let fold = fold.into().resolved?;
        let segmented::Reduction { variant, step, narrow_rows } =
            segmented::reduce(kernels.tuning(), &fold);
        let widest = kernels.tuning().get(&NARROW_WIDTH);
        let [find_corners, reduce_segments, reduce_rows, join_spans] = compile_each(
            kernels,
            &variant,
            ["find_corners", "reduce_segments", "reduce_rows", "join_spans"],
        )?;
        Ok(Self {
            reader: Reader::new(kernels, &variant, fold.flagging())?,
            find_corners,
            reduce_segments,
            reduce_rows,
            join_spans,
            narrow: (Deferred::entry(kernels, &variant, "reduce_narrow_rows"), widest, narrow_rows),
            step,
            picker: Picker::deferred(kernels, fold),
            types: PhantomData,
        })
    }

    /// Writes the total of each segment of `input` to `output`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'a, In>>,
        segments: Segments<'a>,
        output: impl Into<Slice<'a, Out>>,
    ) -> Result<()> {
        let input = self.reader.accept(input.into())?;
        let (items, cuts) = (input.slice, segments.params());
        let output = check_room("output", output.into(), segments.capacity(items.capacity())?)?;
        let arguments = segments.among(input.extras()?).reads("input", items);
        let arguments = arguments.writes("output", output).check(rec.gpu())?;
        let is_one_chunk = || {
            self.reader.chunks(rec.gpu(), ("input", &input), &[]).is_ok_and(|it| it.count() == 1)
        };
        if arguments.check_fits_bindings(rec.gpu()).is_err() || !is_one_chunk() {
            let offsets = segments.as_offsets().map_or(items.untyped(), Slice::untyped);
            let (picker, slices) = (self.picker.get()?, [offsets, output.untyped()]);
            return rec.batch("segmented_reduce", None, |rec| {
                picker.record(rec, (&input, segments, output), &slices)
            });
        }
        rec.batch("segmented_reduce", traffic(items.length(), size_of::<In>()), |rec| {
            let read = self.reader.bind(rec, &input, &(0..items.capacity()))?;
            let bindings = (read.bind(input.bindings()).bind("input", items.uncounted()))
                .bind("items", items.length())
                .bind("cut_params", Argument::checked_params(&cuts))
                .bind("output", output);
            let (narrow, widest, rows) = &self.narrow;
            if (1..=*widest).contains(&cuts.width) {
                let grid = Grid::tiled(items, Tiling::of(rows * cuts.width));
                return narrow.get()?.record(rec, bindings, grid);
            }
            self.record_spans(rec, bindings, items, segments.as_offsets())
        })
    }

    fn record_spans(
        &self,
        rec: &mut Recorder<'_>,
        bindings: Bindings<'_>,
        items: Slice<'_, In>,
        offsets: Option<Slice<'_, u32>>,
    ) -> Result<()> {
        let variant = self.narrow.0.variant();
        let steps = items.capacity() + offsets.map_or(0, |offsets| offsets.capacity());
        let (tiles, threads) = (steps / self.step as usize + 1, variant.shape.threads());
        let spans = tiles.min(variant.shape.spans as usize);
        let corners = offsets.map_or(0, |_| tiles + 1);
        let scratch =
            rec.scratch::<u32>(2 * spans * variant.shape.carry_words as usize + corners)?;
        let mut bindings = bindings.bind("offsets", offsets).bind("span_totals", &scratch);

        let quads = variant.has_quads.then(|| Quads::of(items)).transpose()?;
        let params = QuadParams { skipped: quads.as_ref().map_or(0, |quads| quads.skipped) };
        if let Some(quads) = quads {
            let params = Argument::checked_params(&params);
            bindings = bindings.bind("quads", quads.whole).bind("quad_params", params);
        }
        if offsets.is_some() {
            self.find_corners.record(rec, bindings.clone(), Grid::over(corners))?;
        }
        let reduce = if offsets.is_some() { &self.reduce_segments } else { &self.reduce_rows };
        reduce.record(rec, bindings.clone(), Grid::tiled(spans, Tiling::of(1)))?;
        if spans == 1 {
            return Ok(());
        }
        self.join_spans.record(rec, bindings, Grid::tiled(spans, Tiling::of(threads)))
    }
}
