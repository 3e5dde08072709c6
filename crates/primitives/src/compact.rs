use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::compact::{self, Selection};

use crate::authoring::{
    Arguments, Chunks, UntypedSlice, check_companion, check_room, element_type,
};
use crate::plumbing::{ChunkParams, Deferred, Ends, Engine, Relay};
use crate::{
    Argument, Bindings, Element, Error, Input, Keep, KernelCache, Recorder, Result, Slice,
    parameters,
};

/// Packs the items that a [`Keep`] selects, or their indices, at the start of an output.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let odd = Compact::<u32>::new(&KernelCache::new(&gpu), Keep::wgsl("item % 2u == 1u"))?;
/// let (numbers, kept, count) = (gpu.upload(&[7, 8, 9])?, gpu.zeroed(3)?, gpu.zeroed(1)?);
/// let kept = gpu.run(|rec| odd.record(rec, &numbers, &kept, &count))?;
/// assert_eq!(gpu.read(kept)?.wait()?, [7, 9]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Order:** stable. Items are moved bit for bit.
/// - **Aliasing:** `output` is in another buffer than `input`. `count` may be anywhere outside
///   `output`, such as in draw arguments, and may be the input's own GPU length.
/// - **Size:** any buffer, up to 2^32 - 1 items.
/// - **Scratch:** under 1% of the input, or at most 16 KiB.
#[derive(Clone, Debug)]
pub struct Compact<In, Out = In> {
    engine: Deferred<Engine>,
    selection: Selection,
    pub(crate) relay: Relay<u32>,
    types: PhantomData<fn(In) -> Out>,
}

impl<T: Element> Compact<T> {
    /// Compiles a compaction that writes the kept items.
    pub fn new(kernels: &KernelCache, keep: Keep) -> Result<Self> {
        Self::deferred(kernels, keep, false)?.compiled()
    }
}

impl<T: Element> Compact<T, u32> {
    /// Compiles a compaction that writes the indices of the kept items, for [`Gather`](crate::Gather).
    pub fn indices(kernels: &KernelCache, keep: Keep) -> Result<Self> {
        Self::deferred(kernels, keep, true)?.compiled()
    }
}

/// As in compact.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CompactParams {
    inverted: u32,
    window_first: u32,
    window_last: u32,
}

parameters!(CompactParams { inverted, window_first, window_last });

/// One call, checked.
pub(crate) struct Job<'a, In, Out> {
    input: Input<'a, 'a, In>,
    /// With the items that each word is for.
    flags: Option<(Slice<'a, u32>, usize)>,
    output: Slice<'a, Out>,
    pub(crate) chunks: Chunks,
    pub(crate) arguments: Arguments<'a>,
}

impl<'a, In: Element, Out> Job<'a, In, Out> {
    pub(crate) fn chunk_params(&self, index: usize) -> ChunkParams {
        let range = self.chunks.range(index);
        // `Keep::unique` looks one item back. Two keep an f16 chunk on 4 bytes.
        ChunkParams::of(&range).after(range.start.min(2))
    }

    /// What selection.wgsl binds for one chunk.
    pub(crate) fn selection(&self, index: usize, params: &'a ChunkParams) -> Result<Bindings<'a>> {
        let Range { start, end } = self.chunks.range(index);
        let bindings = (self.input.bindings())
            .bind("input", self.input.slice.uncounted().slice(start - params.lead as usize..end)?)
            .bind("chunk_params", Argument::checked_params(params));
        let Some((flags, per_word)) = self.flags else { return Ok(bindings) };
        Ok(bindings.bind("flags", flags.slice(start / per_word..end.div_ceil(per_word))?))
    }
}

impl<In: Element, Out: Element> Compact<In, Out> {
    pub(crate) fn deferred(
        kernels: &KernelCache,
        Keep(selection): Keep,
        indices: bool,
    ) -> Result<Self> {
        let variant =
            compact::variant(kernels.tuning(), &element_type::<In>()?, &selection, indices);
        let (engine, relay) = (Deferred::new(kernels, variant, Engine::new), Relay::new(kernels)?);
        Ok(Self { engine, selection, relay, types: PhantomData })
    }

    fn compiled(self) -> Result<Self> {
        self.engine.get()?;
        Ok(self)
    }

    /// Writes what is kept to `output`, and how many are kept to `count`. Returns `output` with
    /// that GPU length.
    ///
    /// If `output` is too small it gets as many as fit, and `count` exceeds its capacity. Give a
    /// full-sized output if the count goes straight to a draw.
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, In>>,
        output: impl Into<Slice<'a, Out>>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<Slice<'a, Out>> {
        let (output, count) = (output.into(), count.into());
        let job = self.check(rec, input.into(), output)?;
        rec.batch("compact", None, |rec| self.record_round(rec, &job, Ends::to(count), false))?;
        output.slice(..job.output.capacity())?.counted(count)
    }

    pub(crate) fn check<'a>(
        &self,
        rec: &Recorder<'_>,
        mut input: Input<'a, 'a, In>,
        output: Slice<'a, Out>,
    ) -> Result<Job<'a, In, Out>> {
        let (items, len) = (input.slice, input.slice.capacity());
        let output = output.uncounted().slice(..len.min(output.capacity()))?;
        let arguments = input.extras()?.reads("input", items).writes("output", output);
        let arguments = arguments.check(rec.gpu())?;
        let flags = match (&self.selection, input.flags.take()) {
            (Selection::Flags, Some(flags)) => {
                Some((check_companion("flags", flags, items.length())?, 1))
            }
            (Selection::Mask, Some(mask)) => {
                Some((check_room("flags", mask, len.div_ceil(32))?, 32))
            }
            (Selection::Predicate(_) | Selection::Distinct, None) => None,
            (_, None) => {
                return Err(Error::invalid("input", "pass `Input::new(items).flags(flags)`"));
            }
            (_, Some(_)) => {
                return Err(Error::invalid(
                    "flags",
                    "only `Keep::flagged` and `Keep::masked` take them",
                ));
            }
        };
        let slices = [
            items.untyped(),
            output.untyped(),
            flags.map_or(items.untyped(), |(words, _)| words.untyped()),
        ];
        Ok(Job {
            input,
            flags,
            output,
            chunks: Chunks::new(rec.gpu(), "input", len, &slices)?,
            arguments,
        })
    }

    /// Appends the kept items, or if `inverted` the others, after `count.from` earlier ones.
    pub(crate) fn record_round(
        &self,
        rec: &mut Recorder<'_>,
        job: &Job<'_, In, Out>,
        count: Ends<'_, u32>,
        inverted: bool,
    ) -> Result<()> {
        let Job { input, output, chunks, arguments, .. } = job;
        self.relay.record(rec, arguments, ("count", count), chunks.count(), |rec, index, count| {
            let range = chunks.range(index);
            let chunk_params = job.chunk_params(index);
            let bindings = (job.selection(index, &chunk_params)?)
                .bind("earlier", count.from)
                .bind("count", count.to);

            // A chunk's output begins somewhere in one window, and ends by the end of the next.
            let latest_start = if inverted { input.slice.capacity() } else { range.start };
            let last_window = if chunks.count() == 1 {
                0
            } else {
                latest_start.min(output.capacity()) / chunks.size()
            };
            (0..=last_window).try_for_each(|window| {
                let first = window * chunks.size();
                let last = if window == last_window {
                    u32::MAX
                } else {
                    (first + chunks.size() - 1) as u32
                };
                let params = CompactParams {
                    inverted: inverted.into(),
                    window_first: first as u32,
                    window_last: last,
                };
                let end = first.saturating_add(2 * chunks.size()).min(output.capacity());
                let bindings = (bindings.clone())
                    .bind("output", packed_output(output.slice(first..end)?)?)
                    .bind("compact_params", Argument::checked_params(&params));
                self.engine.get()?.record(rec, bindings, input.slice.length().within(range.clone()))
            })
        })
    }
}

/// An output as packed.wgsl binds it.
pub(crate) fn packed_output<T: Pod>(output: Slice<'_, T>) -> Result<UntypedSlice<'_>> {
    Ok(match compact::pieces(size_of::<T>() as u32) {
        1 => output.untyped(),
        _ => output.cast::<u32>()?.untyped(),
    })
}
