//! What the scans by key and by segment share.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::Variant;
use lanework_recipes::engine::{Fold, Reach, Source};

use super::{Carries, Reader, ResumeParams, ScanEngines};
use crate::authoring::Chunks;
use crate::fold::Scans;
use crate::{
    Argument, Bindings, Input, KernelCache, Length, Prefix, Recorder, Result, Slice, parameters,
};

/// As in scan_by_key.wgsl and segmented_scan.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ScanParams {
    inclusive: u32,
}

parameters!(ScanParams { inclusive });

/// A scan that starts afresh in each segment. A monotonic sum has a second, of the first's results.
#[derive(Clone, Debug)]
pub(crate) struct SegmentScans {
    passes: Vec<Pass>,
    pub reader: Reader,
}

#[derive(Clone, Debug)]
struct Pass {
    whole: ScanEngines,
    in_chunks: ScanEngines,
}

impl SegmentScans {
    pub fn new(
        kernels: &KernelCache,
        (first, rising): Scans,
        variant: impl Fn(&Fold, (Source, Reach)) -> Variant,
    ) -> Result<Self> {
        let flagging = first.flagging();
        let folds =
            [(first, Source::Separate)].into_iter().chain(rising.map(|it| (it, Source::InPlace)));
        let passes = folds.map(|(fold, usual)| {
            Ok(Pass {
                whole: ScanEngines::new(kernels, usual, |source| {
                    variant(&fold, (source, Reach::Whole))
                })?,
                in_chunks: ScanEngines::deferred(kernels, |source| {
                    variant(&fold, (source, Reach::Chunk))
                }),
            })
        });
        let passes = passes.collect::<Result<Vec<_>>>()?;
        Ok(Self { reader: Reader::new(kernels, passes[0].whole.variant(), flagging)?, passes })
    }

    /// Begins a call that takes `input` in `chunks`.
    pub fn begin<'a, In>(
        &'a self,
        rec: &Recorder<'_>,
        input: &'a Input<'a, 'a, In>,
        chunks: Chunks,
        prefix: Prefix,
    ) -> Result<ChunkScan<'a, In>> {
        let carried = self.passes.iter().filter(|_| chunks.count() > 1);
        let carries = carried
            .map(|pass| Carries::new(rec, pass.in_chunks.variant()))
            .collect::<Result<_>>()?;
        Ok(ChunkScan { scans: self, carries, input, chunks, prefix })
    }
}

/// One call of a [`SegmentScans`].
pub(crate) struct ChunkScan<'a, In> {
    scans: &'a SegmentScans,
    /// None if there is only one chunk.
    carries: Vec<Carries>,
    input: &'a Input<'a, 'a, In>,
    chunks: Chunks,
    prefix: Prefix,
}

impl<In: Pod> ChunkScan<'_, In> {
    /// Scans the next chunk, whose `length` may reach one item further. `segments` binds whatever tells where they start.
    pub fn record<Out: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (index, length): (usize, Length<'_>),
        segments: &[(&str, Argument<'_>)],
        output: Slice<'_, Out>,
    ) -> Result<()> {
        let (SegmentScans { passes, reader }, range) = (self.scans, self.chunks.range(index));
        let (resumed, read) = (ResumeParams::of(&range), reader.bind(rec, self.input, &range)?);
        let input = self.input.slice.slice(range)?;
        passes.iter().enumerate().try_for_each(|(at, pass)| {
            let prefix = if at + 1 == passes.len() { self.prefix } else { Prefix::Inclusive };
            let params = ScanParams { inclusive: prefix.as_word() };
            let users = if at == 0 { read.bind(self.input.bindings()) } else { Bindings::new() };
            let bindings = (segments.iter().fold(users, |all, &(name, of)| all.bind(name, of)))
                .bind("scan_params", Argument::checked_params(&params));
            let (engines, bindings) = match self.carries.get(at) {
                Some(carries) => (&pass.in_chunks, carries.bind(bindings, index, &resumed)),
                None => (&pass.whole, bindings),
            };
            match at {
                0 => engines.record(rec, bindings, (input, output), length),
                _ => engines.record(rec, bindings, (output, output), length),
            }
        })
    }
}
