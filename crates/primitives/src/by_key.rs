//! Scan and reduce over runs of neighbouring keys with the same bytes.

use std::marker::PhantomData;

use lanework_recipes::by_key;

use crate::authoring::check_room;
use crate::fold::Scans;
use crate::plumbing::{
    Reader, RunWriter, SegmentScans, check_in_place, compared_type, traffic, with_next,
};
use crate::{Element, Fold, Input, KernelCache, Length, Prefix, Recorder, Result, Slice};

/// Combines the values of each run of neighbouring keys with the same bytes.
///
/// Keys `[1, 1, 5]` and values `[2, 3, 4]` sum to the keys `[1, 5]` and the totals `[5, 4]`.
///
/// - **Order:** kept. Floats are the same bits on every run.
/// - **Aliasing:** the outputs are in other buffers than the inputs. `count` may be anywhere outside them.
/// - **Size:** any buffer, up to 2^32 - 1 items.
/// - **Scratch:** under 1% of the input, or at most 4,096 values.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let sum = ReduceByKey::new(&kernels, Operator::sum())?;
/// let (days, sales) = (gpu.upload(&[3u32, 3, 8])?, gpu.upload(&[10u32, 5, 7])?);
/// let (each_day, takings, count) = (gpu.zeroed(3)?, gpu.zeroed(3)?, gpu.zeroed(1)?);
/// let (each_day, takings) = gpu.run(|rec| sum.record(rec, &days, &sales, &each_day, &takings, &count))?;
/// assert_eq!((gpu.read(each_day)?.wait()?, gpu.read(takings)?.wait()?), (vec![3, 8], vec![15, 7]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReduceByKey<K, In, Out = In> {
    reader: Reader,
    writer: RunWriter,
    types: PhantomData<fn(K, In) -> Out>,
}

impl<K: Element, In: Element, Out: Element> ReduceByKey<K, In, Out> {
    /// Compiles a reduction by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        let (key, fold) = (compared_type::<K>()?, fold.into().resolved?);
        let variant = |reach| by_key::reduce(kernels.tuning(), &key, &fold, reach);
        // As in engine/segments.wgsl, the count follows the tally.
        let writer = RunWriter::new(kernels, variant, fold.tally_words() as usize)?;
        let reader = Reader::new(kernels, writer.variant(), fold.flagging())?;
        Ok(Self { reader, writer, types: PhantomData })
    }

    /// Reduces `input` by `keys`, which has the same capacity; the shorter GPU length counts. Returns
    /// `unique_keys` and `output` with `count` as their GPU length.
    ///
    /// An output that is too small gets as many runs as fit, and `count` exceeds its capacity.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        keys: impl Into<Slice<'i, K>>,
        input: impl Into<Input<'i, 'i, In>>,
        unique_keys: impl Into<Slice<'a, K>>,
        output: impl Into<Slice<'a, Out>>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<(Slice<'a, K>, Slice<'a, Out>)> {
        let (keys, input, count) = (keys.into(), self.reader.accept(input.into())?, count.into());
        let (unique_keys, output) = (unique_keys.into().uncounted(), output.into().uncounted());
        let length = keyed_length(keys, input.slice)?;
        let arguments = (input.extras()?.reads("keys", keys).reads("input", input.slice))
            .writes("unique_keys", unique_keys)
            .writes("output", output)
            .check(rec.gpu())?;
        let slices = [keys.untyped(), unique_keys.untyped(), output.untyped()];
        let chunks = self.reader.chunks(rec.gpu(), ("keys", &input), &slices)?;
        let read = |rec: &mut Recorder<'_>, rows: &_| self.reader.bind(rec, &input, rows);
        rec.batch("reduce_by_key", None, |rec| {
            self.writer.record(rec, (&arguments, count), (chunks, length), read, |reaches| {
                let items = input.slice.slice(reaches.items.clone())?;
                Ok((input.bindings().bind("keys", keys.uncounted().slice(reaches.items.clone())?))
                    .bind("input", items.uncounted())
                    .bind("items", items.length())
                    .bind("unique_keys", reaches.within(unique_keys)?)
                    .bind("output", reaches.within(output)?))
            })
        })?;
        Ok((unique_keys.counted(count)?, output.counted(count)?))
    }
}

/// A scan that starts afresh wherever the key's bytes change.
///
/// Keys `[1, 1, 5]` and values `[2, 3, 4]` sum inclusively to `[2, 5, 4]`.
///
/// - **Order:** kept. Floats are the same bits on every run.
/// - **Aliasing:** `output` is in a buffer of its own, or starts at the same element as `input`.
/// - **Size:** any buffer, up to 2^32 - 1 items.
/// - **Scratch:** under 1% of the input, or at most 4,096 values.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let so_far = ScanByKey::new(&kernels, Operator::sum())?;
/// let (days, sales) = (gpu.upload(&[3u32, 3, 8])?, gpu.upload(&[10u32, 5, 7])?);
/// gpu.run(|rec| so_far.record(rec, &days, &sales, &sales, Prefix::Inclusive))?;
/// assert_eq!(gpu.read(&sales)?.wait()?, [10, 15, 7]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ScanByKey<K, In, Out = In> {
    scans: SegmentScans,
    types: PhantomData<fn(K, In) -> Out>,
}

impl<K: Element, In: Element, Out: Element> ScanByKey<K, In, Out> {
    /// Compiles a scan by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        Self::compile(kernels, fold.into().plain()?)
    }

    /// Compiles a sum of non-negative floats that never falls within a run, as
    /// [`Scan::monotonic`](crate::Scan::monotonic) does.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`](crate::Error::Invalid) for any operator but a sum of floats. Otherwise [those of building a
    /// primitive](crate#errors).
    pub fn monotonic(kernels: &KernelCache, sum: impl Into<Fold<In, Out>>) -> Result<Self> {
        Self::compile(kernels, sum.into().monotonic()?)
    }

    fn compile(kernels: &KernelCache, scans: Scans) -> Result<Self> {
        let key = compared_type::<K>()?;
        let variant = |fold: &_, mode| by_key::scan(kernels.tuning(), &key, fold, mode);
        Ok(Self { scans: SegmentScans::new(kernels, scans, variant)?, types: PhantomData })
    }

    /// Scans `input` by `keys`, which has the same capacity; the shorter GPU length counts. Returns
    /// `output` with the GPU length of the keys, or else of the input.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        keys: impl Into<Slice<'a, K>>,
        input: impl Into<Input<'a, 'b, In>>,
        output: impl Into<Slice<'a, Out>>,
        prefix: Prefix,
    ) -> Result<Slice<'a, Out>> {
        let (keys, input) = (keys.into(), self.scans.reader.accept(input.into())?);
        let length = keyed_length(keys, input.slice)?;
        let output = check_room("output", output.into(), length.capacity())?;
        check_in_place(input.slice, output)?;
        (input.extras()?.reads("keys", keys))
            .maps(("input", input.slice), ("output", output))
            .check(rec.gpu())?;
        let (items, len) = (input.slice, length.capacity());
        let chunks = self.scans.reader.chunks(
            rec.gpu(),
            ("keys", &input),
            &[keys.untyped(), output.untyped()],
        )?;
        let bytes = traffic(length, size_of::<K>() + size_of::<In>() + size_of::<Out>());
        rec.batch("scan_by_key", bytes, |rec| {
            let scan = self.scans.begin(rec, &input, chunks, prefix)?;
            chunks.ranges().enumerate().try_for_each(|(index, range)| {
                let reach = with_next(&range, len);
                let runs = [
                    ("keys", keys.uncounted().slice(reach.clone())?.into()),
                    ("items", items.length().within(reach.clone()).into()),
                ];
                scan.record(rec, (index, length.within(reach)), &runs, output.slice(range)?)
            })
        })?;
        output.with_length(length)
    }
}

/// The length to launch over. The shader also stops at the input's own.
fn keyed_length<'a, K: Element, In: Element>(
    keys: Slice<'a, K>,
    input: Slice<'a, In>,
) -> Result<Length<'a>> {
    input.untyped().check_capacity("input", keys.capacity())?;
    Ok(if keys.length().count().is_some() { keys.length() } else { input.length() })
}
