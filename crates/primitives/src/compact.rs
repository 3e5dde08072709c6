use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::compact::{self, Selection, Written};
use lanework_recipes::engine::Flagging;

use crate::authoring::{Arguments, Chunks, UntypedSlice, element_type};
use crate::plumbing::{
    ChunkParams, Deferred, Ends, Engine, Output, Passes, Reader, Relay, Window, compared_type,
};
use crate::{
    Argument, Bindings, Columns, Element, Error, Input, Keep, KernelCache, Map, Recorder, Result,
    Slice, Table, parameters,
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
    reader: Reader,
    engines: Passes<Deferred<Engine>>,
    flagging: Option<Flagging>,
    pub(crate) relay: Relay<u32>,
    types: PhantomData<fn(In) -> Out>,
}

impl<T: Element> Compact<T> {
    /// Compiles a compaction that writes the kept items.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, keep: Keep) -> Result<Self> {
        Self::deferred(kernels, keep, Written::Item)?.compiled()
    }
}

impl<T: Element> Compact<T, u32> {
    /// Compiles a compaction that writes the indices of the kept items, for [`Gather`](crate::Gather).
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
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
    output: Output<'a, Out>,
    pub(crate) chunks: Chunks,
    pub(crate) arguments: Arguments<'a>,
}

/// What selection.wgsl binds for one chunk.
pub(crate) struct Selected<'a> {
    bindings: Bindings<'a>,
    chunk_params: ChunkParams,
    flag_params: Option<FlagParams>,
}

impl<'a, In: Element, Out> Job<'a, In, Out> {
    pub(crate) fn selected(&self, index: usize) -> Result<Selected<'a>> {
        let range = self.chunks.range(index);
        // `Keep::unique` looks one item back. Two keep an f16 chunk on 4 bytes.
        let lead = range.start.min(2);
        let mut bindings = self
            .input
            .bindings()
            .bind("input", self.input.slice.uncounted().slice(range.start - lead..range.end)?);
        let mut flag_params = None;
        if let Some(flags) = self.input.taken_flags {
            let (words, lead) = flags.within(range.clone()).words()?;
            bindings = bindings.bind("flags", words);
            flag_params = (flags.element_bits() < 32).then_some(FlagParams { lead });
        }
        Ok(Selected { bindings, chunk_params: ChunkParams::of(&range).after(lead), flag_params })
    }
}

impl Selected<'_> {
    pub(crate) fn bindings(&self) -> Bindings<'_> {
        let all = self
            .bindings
            .clone()
            .bind("chunk_params", Argument::checked_params(&self.chunk_params));
        self.flag_params
            .iter()
            .fold(all, |all, it| all.bind("flag_params", Argument::checked_params(it)))
    }
}

impl<In: Element, Out: Element> Compact<In, Out> {
    /// Compiles a compaction that writes what `map` makes of each kept item, and of no other. `keep` sees the item
    /// itself. Their declarations are one module, so they share `Params` and buffers.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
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
        if matches!(written, Written::Item) && item.columns().len() > 0 {
            return Err(Error::invalid("input", "a table's rows are moved by `CompactColumns`"));
        }
        let variant = compact::variant(kernels.tuning(), &item, &selection, &written);
        Ok(Self {
            reader: Reader::new(kernels, &variant, None)?,
            engines: Passes::new(variant, &written.result(&item), |pass| {
                Ok(Deferred::new(kernels, pass, Engine::new))
            })?,
            flagging: selection.flagging(),
            relay: Relay::new(kernels)?,
            types: PhantomData,
        })
    }

    fn compiled(self) -> Result<Self> {
        self.engines.first().get()?;
        Ok(self)
    }

    /// Writes what is kept to `output`, and how many are kept to `count`. Returns `output` with
    /// that GPU length.
    ///
    /// If `output` is too small it gets as many as fit, and `count` exceeds its capacity. Give a
    /// full-sized output if the count goes straight to a draw.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, In>>,
        output: impl Into<Slice<'a, Out>>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<Slice<'a, Out>> {
        let (output, count) = (output.into(), count.into());
        output.slice(..self.record_to(rec, input.into(), output.into(), count)?)?.counted(count)
    }

    /// Returns the most that may be written.
    fn record_to(
        &self,
        rec: &mut Recorder<'_>,
        input: Input<'_, '_, In>,
        output: Output<'_, Out>,
        count: Slice<'_, u32>,
    ) -> Result<usize> {
        let job = self.check(rec, input, output)?;
        rec.batch("compact", None, |rec| self.record_round(rec, &job, Ends::to(count), false))?;
        Ok(job.output.slice.capacity())
    }

    pub(crate) fn check<'a>(
        &self,
        rec: &Recorder<'_>,
        input: Input<'a, 'a, In>,
        output: Output<'a, Out>,
    ) -> Result<Job<'a, In, Out>> {
        let mut input = self.reader.accept(input)?;
        match self.flagging {
            Some(kind) => input.take_flags(kind)?,
            None if input.flags.is_some() => {
                let reason = "only `Keep::flagged`, `Keep::flagged_by_bytes`, `Keep::masked` and `Keep::valid` take them";
                return Err(Error::invalid("flags", reason));
            }
            None => {}
        }
        let output = output.first(input.slice.capacity().min(output.slice.capacity()))?;
        let arguments =
            output.among(input.extras()?.reads("input", input.slice)).check(rec.gpu())?;
        let chunks = self.reader.chunks(rec.gpu(), ("input", &input), &output.slices())?;
        Ok(Job { input, output, chunks, arguments })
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
            let (selected, read) = (job.selected(index)?, self.reader.bind(rec, input, &range)?);
            let bindings = read.bind(selected.bindings()).bind("earlier", count.from);

            let latest = if inverted { input.slice.capacity() } else { range.start };
            for window in Window::all(*chunks, latest, output.slice.capacity()) {
                let params = CompactParams {
                    inverted: inverted.into(),
                    window_first: window.first,
                    window_last: window.last,
                };
                let bindings = (bindings.clone())
                    .bind("output", packed_output(output.slice.slice(window.places.clone())?)?)
                    .bind("compact_params", Argument::checked_params(&params));
                self.engines.record(
                    rec,
                    (output, &window.places),
                    (bindings, Some(count.to.into())),
                    |rec, engine, bindings| {
                        engine.get()?.record(
                            rec,
                            bindings,
                            input.slice.length().within(range.clone()),
                        )
                    },
                )?;
            }
            Ok(())
        })
    }
}

impl<In: Element, Out: Table> Compact<In, Out> {
    /// As [`record`](Self::record), for a map that gives the row of a [`table!`](crate::table!).
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record_columns<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, In>>,
        output: &Columns<'a, Out>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<Columns<'a, Out>> {
        let count = count.into();
        output.slice(..self.record_to(rec, input.into(), output.into(), count)?)?.counted(count)
    }
}

/// An output as packed.wgsl binds it.
pub(crate) fn packed_output<T: Pod>(output: Slice<'_, T>) -> Result<UntypedSlice<'_>> {
    Ok(match compact::pieces(size_of::<T>() as u32) {
        1 => output.untyped(),
        _ => output.cast::<u32>()?.untyped(),
    })
}
