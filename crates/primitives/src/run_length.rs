use std::marker::PhantomData;

use crate::authoring::{Arguments, element_type};
use crate::plumbing::{Ends, Engine, Relay};
use crate::{Bindings, Element, KernelCache, Recorder, Result, Slice};

/// Turns each run of neighbours with the same bytes into its value and its length.
///
/// `[7, 7, 2, 7]` gives the values `[7, 2, 7]`, the lengths `[2, 1, 1]` and a count of 3.
///
/// - **Aliasing:** the outputs are in other buffers than `input`. `count` may be anywhere outside them.
/// - **Size:** each slice fits one binding.
/// - **Scratch:** under 1% of the input, or at most 32 KiB.
#[derive(Clone, Debug)]
pub struct RunLength<T> {
    engine: Engine,
    relay: Relay<u32>,
    item: PhantomData<fn(T) -> T>,
}

impl<T: Element> RunLength<T> {
    /// Compiles a run-length encoder.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let engine = Engine::new(
            kernels,
            &lanework_recipes::run_length::variant(kernels.tuning(), &element_type::<T>()?),
        )?;
        Ok(Self { engine, relay: Relay::new(kernels)?, item: PhantomData })
    }

    /// Encodes `input`, and returns `values` and `lengths` with `count` as their GPU length.
    ///
    /// An output that is too small gets as many runs as fit, and `count` exceeds its capacity.
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Slice<'i, T>>,
        values: impl Into<Slice<'a, T>>,
        lengths: impl Into<Slice<'a, u32>>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<(Slice<'a, T>, Slice<'a, u32>)> {
        let (input, count) = (input.into(), count.into());
        let (values, lengths) = (values.into().uncounted(), lengths.into().uncounted());
        let arguments = Arguments::new()
            .reads("input", input)
            .writes("values", values)
            .writes("lengths", lengths);
        let arguments = arguments.check(rec.gpu())?.check_fits_bindings(rec.gpu())?;
        rec.batch("run_length", None, |rec| {
            self.relay.record(rec, &arguments, ("count", Ends::to(count)), 1, |rec, _, count| {
                let bindings = Bindings::new()
                    .bind("keys", input.uncounted())
                    .bind("values", values)
                    .bind("lengths", lengths)
                    .bind("count", count.to);
                self.engine.record(rec, bindings, input.length())
            })
        })?;
        Ok((values.counted(count)?, lengths.counted(count)?))
    }
}
