use std::marker::PhantomData;

use super::scanner::Scanner;
use crate::authoring::check_room;
use crate::fold::Scans;
use crate::plumbing::{check_in_place, traffic};
use crate::{Element, Fold, Input, KernelCache, Prefix, Recorder, Result, Segments, Slice};

/// A scan that starts afresh in each segment. Items in no segment have their output left untouched.
///
/// Order and size are as for [`SegmentedReduce`](crate::SegmentedReduce). `output` is in a buffer of its
/// own, or starts at the same element as `input`. Scratch is that of a [`Scan`](crate::Scan), and a bit
/// for each item.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let (sum, rows) = (SegmentedScan::new(&kernels, Operator::sum())?, gpu.upload(&[1u32, 2, 3, 4])?);
/// gpu.run(|rec| sum.record(rec, &rows, Segments::rows(2), &rows, Prefix::Inclusive))?;
/// assert_eq!(gpu.read(&rows)?.wait()?, [1, 3, 3, 7]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SegmentedScan<In, Out = In> {
    scanner: Scanner,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> SegmentedScan<In, Out> {
    /// Compiles a scan by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        Self::compile(kernels, fold.into().plain()?)
    }

    /// Compiles a sum of non-negative floats that never falls within a segment, as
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
        Ok(Self { scanner: Scanner::new(kernels, scans)?, types: PhantomData })
    }

    /// Scans each segment of `input`, and returns the part of `output` that is as long as `input`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'b, In>>,
        segments: Segments<'a>,
        output: impl Into<Slice<'a, Out>>,
        prefix: Prefix,
    ) -> Result<Slice<'a, Out>> {
        let reader = &self.scanner.scans.reader;
        let input = reader.accept(input.into())?;
        let length = input.slice.length();
        let output = check_room("output", output.into(), length.capacity())?;
        check_in_place(input.slice, output)?;
        let arguments =
            segments.among(input.extras()?).maps(("input", input.slice), ("output", output));
        arguments.check(rec.gpu())?;
        segments.capacity(length.capacity())?;
        let chunks = reader.chunks(rec.gpu(), ("input", &input), &[output.untyped()])?;
        rec.batch("segmented_scan", traffic(length, size_of::<In>() + size_of::<Out>()), |rec| {
            let scan = self.scanner.begin(rec, &input, segments, (chunks, prefix))?;
            chunks
                .ranges()
                .enumerate()
                .try_for_each(|(index, range)| scan.record(rec, index, output.slice(range)?))
        })?;
        output.with_length(length)
    }
}
