use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::engine::Source;

use crate::authoring::check_room;
use crate::fold::Scans;
use crate::plumbing::{
    ChunkParams, Ends, Reader, Relay, ScanEngines, Tallies, check_in_place, traffic,
};
use crate::{
    Argument, Element, Fold, Input, KernelCache, Lease, Recorder, Result, Slice, parameters,
};

/// Whether each result of a scan takes in its own item.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let (sum, values) = (Scan::new(&kernels, Operator::sum())?, gpu.upload(&[3u32, 1, 4])?);
/// gpu.run(|rec| sum.record(rec, &values, &values, Prefix::Exclusive))?;
/// assert_eq!(gpu.read(&values)?.wait()?, [0, 3, 4]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prefix {
    /// `[1, 2, 3]` sums to `[1, 3, 6]`.
    Inclusive,
    /// `[1, 2, 3]` sums to `[0, 1, 3]`.
    Exclusive,
}

impl Prefix {
    pub(crate) fn as_word(self) -> u32 {
        (self == Self::Inclusive).into()
    }
}

/// As in scan.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ScanParams {
    inclusive: u32,
    appends_total: u32,
}

parameters!(ScanParams { inclusive, appends_total });

/// What one call of a [`Scan`] does. A [`Prefix`] converts into the plainest options.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let sum = Scan::new(&kernels, Operator::sum())?;
/// let (lengths, offsets) = (gpu.upload(&[3u32, 1, 4])?, gpu.zeroed(4)?);
/// gpu.run(|rec| sum.record(rec, &lengths, &offsets, ScanOptions::offsets().initial(100)))?;
/// assert_eq!(gpu.read(&offsets)?.wait()?, [100, 103, 104, 108]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ScanOptions<'a, T> {
    prefix: Prefix,
    appends_total: bool,
    initial_value: Option<T>,
    initial_on_gpu: Option<Slice<'a, T>>,
    total: Option<Slice<'a, T>>,
}

impl<'a, T: Pod> ScanOptions<'a, T> {
    /// See [`Prefix::Inclusive`].
    pub fn inclusive() -> Self {
        Prefix::Inclusive.into()
    }

    /// See [`Prefix::Exclusive`].
    pub fn exclusive() -> Self {
        Prefix::Exclusive.into()
    }

    /// An exclusive scan followed by the total: `[1, 2, 3]` sums to `[0, 1, 3, 6]`. The output
    /// needs one more element than the input, and the call returns them all, ready for
    /// [`Segments::offsets`](crate::Segments::offsets).
    pub fn offsets() -> Self {
        Self { appends_total: true, ..Self::exclusive() }
    }

    /// Starts from `value`, and not from the identity.
    pub fn initial(self, value: T) -> Self {
        Self { initial_value: Some(value), initial_on_gpu: None, ..self }
    }

    /// Starts from one element on the GPU, which may be the same one as the [`total`](Self::total).
    /// That carries a scan from one piece of data to the next.
    pub fn initial_from(self, value: impl Into<Slice<'a, T>>) -> Self {
        Self { initial_value: None, initial_on_gpu: Some(value.into()), ..self }
    }

    /// Also writes the initial value combined with every item to one element on the GPU. It is the
    /// last inclusive result, bit for bit.
    pub fn total(self, total: impl Into<Slice<'a, T>>) -> Self {
        Self { total: Some(total.into()), ..self }
    }
}

impl<T> From<Prefix> for ScanOptions<'_, T> {
    fn from(prefix: Prefix) -> Self {
        Self {
            prefix,
            appends_total: false,
            initial_value: None,
            initial_on_gpu: None,
            total: None,
        }
    }
}

/// Gives each item the combination of all those before it.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let scan = Scan::new(&KernelCache::new(&gpu), Operator::sum())?;
/// let (counts, offsets) = (gpu.upload(&[3u32, 0, 2])?, gpu.zeroed(4)?);
/// gpu.run(|rec| scan.record(rec, &counts, &offsets, ScanOptions::offsets()))?;
/// assert_eq!(gpu.read(&offsets)?.wait()?, [0, 3, 3, 5]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Order:** kept. Floats are the same bits on every run. To search their sums, see
///   [`monotonic`](Self::monotonic).
/// - **Aliasing:** `output` is in another buffer, or starts at the same element as `input`.
/// - **Size:** any buffer, up to 2^32 - 1 items.
/// - **Scratch:** under 1% of the input, or at most 4,096 values.
#[derive(Clone, Debug)]
pub struct Scan<In, Out = In> {
    reader: Reader,
    engines: ScanEngines,
    relay: Relay<Out>,
    /// The second scan of a monotonic sum.
    rising: Option<Box<Scan<Out>>>,
    item: PhantomData<fn(In)>,
}

impl<In: Element, Out: Element> Scan<In, Out> {
    /// Compiles a scan by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        Self::compile(kernels, fold.into().plain()?, Source::Separate)
    }

    /// Compiles a sum of non-negative floats that can be searched, as when sampling by weight: the
    /// results never fall, and an item of zero repeats the last exactly.
    ///
    /// A plain scan rounds neighbouring sums along different routes, and keeps neither promise. This
    /// one takes a second pass. A negative item or initial value gives NaN from there on.
    ///
    /// ```
    /// # use lanework_primitives::*;
    /// # let gpu = Gpu::new_blocking()?;
    /// let cumulate = Scan::<f32>::monotonic(&KernelCache::new(&gpu), Operator::sum())?;
    /// let weights = gpu.upload(&[0.1, 0.0].repeat(1000))?;
    /// let sums = gpu.run(|rec| cumulate.record(rec, &weights, &weights, Prefix::Inclusive))?;
    /// let sums = gpu.read(sums)?.wait()?;
    /// let chosen = sums.partition_point(|&sum| sum <= 0.42 * sums[1999]);
    /// assert!(sums.is_sorted() && chosen % 2 == 0, "a weight of zero is never chosen");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`](crate::Error::Invalid) for any operator but a sum of floats. Otherwise [those of building a
    /// primitive](crate#errors).
    pub fn monotonic(kernels: &KernelCache, sum: impl Into<Fold<In, Out>>) -> Result<Self> {
        Self::compile(kernels, sum.into().monotonic()?, Source::Separate)
    }

    /// One for a primitive that only ever scans in place.
    pub(crate) fn in_place(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        Self::compile(kernels, fold.into().plain()?, Source::InPlace)
    }

    fn compile(kernels: &KernelCache, (fold, rising): Scans, usual: Source) -> Result<Self> {
        let variant = |source| lanework_recipes::scan::variant(kernels.tuning(), &fold, source);
        let rising = rising.map(|rising| Scan::compile(kernels, (rising, None), Source::InPlace));
        let engines = ScanEngines::new(kernels, usual, variant)?;
        Ok(Self {
            reader: Reader::new(kernels, engines.variant(), fold.flagging())?,
            engines,
            relay: Relay::new(kernels)?,
            rising: rising.transpose()?.map(Box::new),
            item: PhantomData,
        })
    }

    /// Scans `input` into `output`, and returns the part of `output` that is written: as long as
    /// `input`, or for [offsets](ScanOptions::offsets), one longer.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'b, In>>,
        output: impl Into<Slice<'a, Out>>,
        options: impl Into<ScanOptions<'a, Out>>,
    ) -> Result<Slice<'a, Out>> {
        let (input, output, options) =
            (self.reader.accept(input.into())?, output.into(), options.into());
        let length = input.slice.length();
        let written = length.plus(options.appends_total.into());
        let output = check_room("output", output, written.capacity())?;
        let Some(rising) = &self.rising else {
            self.record_pass(rec, &input, output, options)?;
            return output.with_length(written);
        };
        rec.batch("monotonic_scan", None, |rec| {
            // Both passes read the initial value, which the first may overwrite.
            let mut kept = None;
            if let Some(initial) = options.initial_on_gpu.filter(|at| at.raw() == output.raw()) {
                initial.untyped().check_capacity("initial", 1)?;
                let kept = kept.insert(rec.scratch(1)?);
                self.relay.copy(rec, initial.uncounted(), kept.as_slice())?;
            }
            let options = kept.iter().fold(options, ScanOptions::initial_from);
            let marking = ScanOptions {
                prefix: Prefix::Inclusive,
                appends_total: false,
                total: None,
                ..options
            };
            self.record_pass(rec, &input, output, marking)?;
            rising.record_pass(rec, &output.with_length(length)?.into(), output, options)
        })?;
        output.with_length(written)
    }

    fn record_pass(
        &self,
        rec: &mut Recorder<'_>,
        input: &Input<'_, '_, In>,
        output: Slice<'_, Out>,
        options: ScanOptions<'_, Out>,
    ) -> Result<()> {
        let (length, appended) = (input.slice.length(), usize::from(options.appends_total));
        check_in_place(input.slice, output)?;
        let arguments = input.extras()?.maps(("input", input.slice), ("output", output));
        let arguments = arguments.check(rec.gpu())?;
        let chunks = self.reader.chunks(rec.gpu(), ("input", input), &[output.untyped()])?;

        let initial = options.initial_value.map(|value| rec.constant(&[value])).transpose()?;
        let ends = Ends {
            from: initial.as_ref().map(Lease::as_slice).or(options.initial_on_gpu),
            to: options.total,
        };
        let tallies = Tallies::new(rec, self.engines.variant().relayed_words, chunks.count())?;
        let scan_params =
            ScanParams { inclusive: options.prefix.as_word(), appends_total: appended as u32 };
        rec.batch("scan", traffic(length, size_of::<In>() + size_of::<Out>()), |rec| {
            self.relay.record(
                rec,
                &arguments,
                ("total", ends),
                chunks.count(),
                |rec, index, total| {
                    let range = chunks.range(index);
                    let chunk_params = ChunkParams::of(&range);
                    let read = self.reader.bind(rec, input, &range)?;
                    let bindings = (tallies.bind(read.bind(input.bindings()), index)?)
                        .bind("initial", total.from)
                        .bind("total", total.to)
                        .bind("chunk_params", Argument::checked_params(&chunk_params))
                        .bind("scan_params", Argument::checked_params(&scan_params));
                    let with_total = range.start..range.end + appended;
                    let slices = (input.slice.slice(range)?, output.slice(with_total.clone())?);
                    self.engines.record(rec, bindings, slices, length.within(with_total))
                },
            )
        })
    }
}
