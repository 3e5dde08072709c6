use std::marker::PhantomData;

use crate::plumbing::{ChunkParams, Ends, Quads, Reader, Relay, Spans, Tallies, traffic};
use crate::{
    Argument, Element, Fold, Grid, Input, Kernel, KernelCache, Recorder, Result, Slice, Tiling,
};

/// Combines all the items into one.
///
/// - **Order:** kept, unless the operator commutes. An empty input gives the identity.
/// - **Aliasing:** `output` may be anywhere, even within `input`.
/// - **Size:** any buffer, up to 2^32 - 1 items.
/// - **Scratch:** at most 1,024 values.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let greatest = Reduce::new(&kernels, Operator::argmax())?;
/// let (values, found) = (gpu.upload(&[1.0f32, 8.0, 3.0])?, gpu.zeroed(1)?);
/// gpu.run(|rec| greatest.record(rec, &values, &found))?;
/// assert_eq!(gpu.read(&found)?.one().wait()?, Indexed::new(8.0, 1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reduce<In, Out = In> {
    reader: Reader,
    spans: Spans,
    finish: Kernel,
    has_quads: bool,
    relayed_words: Option<u32>,
    relay: Relay<Out>,
    item: PhantomData<fn(In)>,
}

impl<In: Element, Out: Element> Reduce<In, Out> {
    /// Compiles a reduction by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        let fold = fold.into().resolved?;
        let variant = lanework_recipes::reduce::variant(kernels.tuning(), &fold);
        let (spans, finish) = Spans::new(kernels, &variant, "finish_reduce")?;
        Ok(Self {
            reader: Reader::new(kernels, &variant, fold.flagging())?,
            spans,
            finish,
            has_quads: variant.has_quads,
            relayed_words: variant.relayed_words,
            relay: Relay::new(kernels)?,
            item: PhantomData,
        })
    }

    /// Writes the total of `input` to `output`, which has one element.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'a, In>>,
        output: impl Into<Slice<'a, Out>>,
    ) -> Result<()> {
        let (input, output) =
            (self.reader.accept(input.into())?, ("output", Ends::to(output.into())));
        let arguments = input.extras()?.reads("input", input.slice).check(rec.gpu())?;
        let chunks = self.reader.chunks(rec.gpu(), ("input", &input), &[])?;
        let tallies = Tallies::new(rec, self.relayed_words, chunks.count())?;

        rec.batch("reduce", traffic(input.slice.length(), size_of::<In>()), |rec| {
            self.relay.record(rec, &arguments, output, chunks.count(), |rec, index, total| {
                let range = chunks.range(index);
                let read = self.reader.bind(rec, &input, &range)?;
                let (params, items) = (ChunkParams::of(&range), input.slice.slice(range)?);
                let mut bindings = (tallies.bind(read.bind(input.bindings()), index)?)
                    .bind("input", items.uncounted())
                    .bind("initial", total.from)
                    .bind("output", total.to)
                    .bind("chunk_params", Argument::checked_params(&params));
                if self.has_quads {
                    bindings = bindings.bind("quads", Quads::of(items)?.if_aligned());
                }
                let totals = self.spans.record_if_several(rec, &bindings, items.length())?;
                let one_workgroup = Grid::tiled(items, Tiling::fixed(1));
                self.finish.record(
                    rec,
                    bindings.bind("span_totals", totals.as_ref()),
                    one_workgroup,
                )
            })
        })
    }
}
