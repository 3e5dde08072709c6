use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::compact::{self, Selection, Written};

use crate::authoring::{
    Arguments, Chunks, UntypedSlice, check_companion, check_room, element_type,
};
use crate::input::Flags;
use crate::plumbing::{ChunkParams, Deferred, Ends, Engine, Relay, Window, compared_type};
use crate::sort::in_words;
use crate::{
    Argument, Bindings, Element, Error, Input, Keep, KernelCache, Map, Recorder, Result, Slice,
    parameters,
};

/// Packs the items that a [`Keep`] selects at the start of an output: themselves, their indices, or what a [`Map`] makes
/// of them.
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
        Self::deferred(kernels, keep, Written::Item)?.compiled()
    }
}

impl<T: Element> Compact<T, u32> {
    /// Compiles a compaction that writes the indices of the kept items, for [`Gather`](crate::Gather).
    pub fn indices(kernels: &KernelCache, keep: Keep) -> Result<Self> {
        Self::deferred(kernels, keep, Written::Index)?.compiled()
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

/// As in selection.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FlagParams {
    lead: u32,
}

parameters!(FlagParams { lead });

/// One call, checked.
pub(crate) struct Job<'a, In, Out> {
    input: Input<'a, 'a, In>,
    /// With the items that each is for.
    flags: Option<(Flags<'a>, usize)>,
    flag_params: FlagParams,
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
    pub(crate) fn selection(
        &'a self,
        index: usize,
        params: &'a ChunkParams,
    ) -> Result<Bindings<'a>> {
        let Range { start, end } = self.chunks.range(index);
        let bindings = (self.input.bindings())
            .bind("input", self.input.slice.uncounted().slice(start - params.lead as usize..end)?)
            .bind("chunk_params", Argument::checked_params(params));
        Ok(match self.flags {
            Some((Flags::Words(words), per_word)) => {
                bindings.bind("flags", words.slice(start / per_word..end.div_ceil(per_word))?)
            }
            Some((Flags::Bytes(bytes), _)) => bindings
                .bind("flags", in_words("flags", bytes.slice(start..end)?)?.0)
                .bind("flag_params", Argument::checked_params(&self.flag_params)),
            None => bindings,
        })
    }
}

impl<In: Element, Out: Element> Compact<In, Out> {
    /// Compiles a compaction that writes what `map` makes of each kept item, and of no other. `keep` sees the item
    /// itself. Their declarations are one module, so they share `Params` and buffers.
    pub fn mapped(kernels: &KernelCache, keep: Keep, map: Map<In, Out>) -> Result<Self> {
        let written = Written::Mapped(element_type::<Out>()?, map.source);
        Self::deferred(kernels, keep, written)?.compiled()
    }

    pub(crate) fn deferred(
        kernels: &KernelCache,
        Keep(selection): Keep,
        written: Written,
    ) -> Result<Self> {
        let item = match selection {
            Selection::Distinct => compared_type::<In>()?,
            _ => element_type::<In>()?,
        };
        let variant = compact::variant(kernels.tuning(), &item, &selection, &written);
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
            (Selection::Flags, Some(Flags::Words(words))) => {
                Some((Flags::Words(check_companion("flags", words, items.length())?), 1))
            }
            (Selection::Bytes, Some(Flags::Bytes(bytes))) => {
                Some((Flags::Bytes(check_companion("flags", bytes, items.length())?), 1))
            }
            (Selection::Mask, Some(Flags::Words(mask))) => {
                Some((Flags::Words(check_room("flags", mask, len.div_ceil(32))?), 32))
            }
            (Selection::Predicate(_) | Selection::Distinct, None) => None,
            (Selection::Predicate(_) | Selection::Distinct, Some(_)) => {
                let reason =
                    "only `Keep::flagged`, `Keep::flagged_by_bytes` and `Keep::masked` take them";
                return Err(Error::invalid("flags", reason));
            }
            (Selection::Bytes, _) => {
                return Err(Error::invalid("input", "pass `Input::new(items).byte_flags(flags)`"));
            }
            _ => return Err(Error::invalid("input", "pass `Input::new(items).flags(flags)`")),
        };
        let flags_or_items = flags.map_or(items.untyped(), |(flags, _)| flags.untyped());
        let slices = [items.untyped(), output.untyped(), flags_or_items];
        Ok(Job {
            input,
            flags,
            // Chunks begin a whole number of words apart.
            flag_params: FlagParams { lead: (flags_or_items.byte_range().start % 4) as u32 },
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

            let latest = if inverted { input.slice.capacity() } else { range.start };
            Window::all(*chunks, latest, output.capacity()).try_for_each(|window| {
                let params = CompactParams {
                    inverted: inverted.into(),
                    window_first: window.first,
                    window_last: window.last,
                };
                let bindings = (bindings.clone())
                    .bind("output", packed_output(output.slice(window.places)?)?)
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
