use std::marker::PhantomData;

use crate::authoring::{Arguments, Chunks};
use crate::plumbing::{RunWriter, compared_type};
use crate::sort::renamed;
use crate::{Bindings, Element, KernelCache, Recorder, Result, Slice};

/// Turns each run of neighbours with the same bytes into its value and its length.
///
/// `[7, 7, 2, 7]` gives the values `[7, 2, 7]`, the lengths `[2, 1, 1]` and a count of 3.
///
/// - **Aliasing:** the outputs are in other buffers than `input`. `count` may be anywhere outside them.
/// - **Size:** any buffer, up to 2^32 - 1 items.
/// - **Scratch:** under 1% of the input, or at most 32 KiB.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let encode = RunLength::new(&kernels)?;
/// let (input, values, lengths, count) = (gpu.upload(&[7u32, 7, 7, 2])?, gpu.zeroed(4)?, gpu.zeroed(4)?, gpu.zeroed(1)?);
/// let (values, lengths) = gpu.run(|rec| encode.record(rec, &input, &values, &lengths, &count))?;
/// assert_eq!((gpu.read(values)?.wait()?, gpu.read(lengths)?.wait()?), (vec![7, 2], vec![3, 1]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RunLength<T> {
    writer: RunWriter,
    item: PhantomData<fn(T) -> T>,
}

impl<T: Element> RunLength<T> {
    /// Compiles a run-length encoder.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let key = compared_type::<T>()?;
        let variant = |reach| lanework_recipes::run_length::variant(kernels.tuning(), &key, reach);
        Ok(Self { writer: RunWriter::new(kernels, variant, 0)?, item: PhantomData })
    }

    /// Encodes `input`, and returns `values` and `lengths` with `count` as their GPU length.
    ///
    /// An output that is too small gets as many runs as fit, and `count` exceeds its capacity.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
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
        let arguments = arguments.check(rec.gpu())?;
        let slices = [input.untyped(), values.untyped(), lengths.untyped()];
        let chunks = Chunks::new(rec.gpu(), "input", input.capacity(), &slices)?;
        rec.batch("run_length", None, |rec| {
            self.writer.record(
                rec,
                (&arguments, count),
                (chunks, input.length()),
                |_, _| Ok(Default::default()),
                |reaches| {
                    Ok((Bindings::new()
                        .bind("keys", input.uncounted().slice(reaches.items.clone())?))
                    .bind("unique_keys", reaches.within(values)?)
                    .bind("lengths", reaches.within(lengths)?))
                },
            )
        })
        .map_err(|error| renamed(error, &[("keys", "input"), ("unique_keys", "values")]))?;
        Ok((values.counted(count)?, lengths.counted(count)?))
    }
}
