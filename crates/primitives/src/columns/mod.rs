//! Reduce and scan down the columns of a matrix.

mod bands;
mod matrix;

use std::marker::PhantomData;

use lanework_recipes::columns::{self, Panel};
use lanework_recipes::engine::Source;

use crate::authoring::{check_room, is_in_place};
use crate::plumbing::{Deferred, Reader, check_in_place, traffic};
use crate::{Element, Fold, Input, KernelCache, Prefix, Recorder, Result, Slice};
use bands::Bands;
pub use matrix::Matrix;

/// Combines the items of each column of a [`Matrix`]. One with no rows gives the identity.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let column_sums = ColumnReduce::new(&KernelCache::new(&gpu), Operator::sum())?;
/// let (matrix, sums) = (gpu.upload(&[1, 2, 3, 4, 5, 6])?, gpu.zeroed::<i32>(3)?);
/// gpu.run(|rec| column_sums.record(rec, &matrix, Matrix::of_width(3), &sums))?;
/// assert_eq!(gpu.read(&sums)?.wait()?, [5, 7, 9]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Order:** kept. Floats are the same bits on every run. Argmin gives an index in the whole input, or with
///   [`within_segment`](crate::Operator::within_segment), the row.
/// - **Aliasing:** `output` is in another buffer than `input`.
/// - **Size:** each slice fits one binding.
/// - **Scratch:** at most 135,168 values, and under a quarter as many as the input has.
#[derive(Clone, Debug)]
pub struct ColumnReduce<In, Out = In> {
    reader: Reader,
    bands: Bands,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> ColumnReduce<In, Out> {
    /// Compiles a reduction by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        let fold = fold.into().resolved?;
        let variant = columns::variant(kernels.tuning(), &fold, Source::Separate);
        let reader = Reader::new(kernels, &variant, fold.flagging())?;
        Ok(Self { reader, bands: Bands::new(kernels, &variant)?, types: PhantomData })
    }

    /// Writes the total of each column of `input` to `output`, and returns the part of that which is written.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`](crate::Error::Invalid) for a `matrix` that makes no shape. Otherwise [those of recording a
    /// primitive](crate#errors).
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, In>>,
        matrix: Matrix,
        output: impl Into<Slice<'a, Out>>,
    ) -> Result<Slice<'a, Out>> {
        let input = self.reader.accept(input.into())?;
        let (items, params) = (input.slice, self.bands.cut(matrix, input.slice.capacity())?);
        let output = check_room("output", output.into(), params.width as usize)?;
        let arguments = input.extras()?.reads("input", items).writes("output", output);
        arguments.check(rec.gpu())?.check_fits_bindings(rec.gpu())?;
        let bindings =
            input.bindings().bind("input", items.uncounted()).bind("items", items.length());
        rec.batch("column_reduce", traffic(items.length(), size_of::<In>()), |rec| {
            let read = self.reader.bind(rec, &input, &(0..items.capacity()))?;
            self.bands.reduce(rec, read.bind(bindings), params, output.untyped())
        })?;
        Ok(output)
    }
}

/// A scan down each column of a [`Matrix`]. After a [`SegmentedScan`](crate::SegmentedScan) of its rows, that
/// gives a summed-area table.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let kernels = KernelCache::new(&gpu);
/// let across = SegmentedScan::new(&kernels, Operator::sum())?;
/// let down = ColumnScan::new(&kernels, Operator::sum())?;
/// let image = gpu.upload(&[1u32; 6])?;
/// gpu.run(|rec| {
///     across.record(rec, &image, Segments::rows(3), &image, Prefix::Inclusive)?;
///     down.record(rec, &image, Matrix::of_width(3), &image, Prefix::Inclusive)
/// })?;
/// assert_eq!(gpu.read(&image)?.wait()?, [1, 2, 3, 2, 4, 6]);
/// # Ok::<(), Error>(())
/// ```
///
/// Order, size and scratch are as for [`ColumnReduce`]. `output` is in another buffer, or starts at the same element
/// as `input`.
#[derive(Clone, Debug)]
pub struct ColumnScan<In, Out = In> {
    reader: Reader,
    apart: Bands,
    /// Only types of one size have it.
    in_place: Option<Deferred<Bands>>,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> ColumnScan<In, Out> {
    /// Compiles a scan by an [`Operator`](crate::Operator), or by a [`Map`](crate::Map) and then one.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        let fold = fold.into().resolved?;
        let variant = |source| columns::variant(kernels.tuning(), &fold, source);
        let (separate, panel) = (variant(Source::Separate), Panel::of(kernels.tuning(), &fold));
        let build =
            move |kernels: &KernelCache, variant: &_| Bands::for_scans(kernels, variant, panel);
        let (apart, reader) =
            (build(kernels, &separate)?, Reader::new(kernels, &separate, fold.flagging())?);
        let in_place = (size_of::<In>() == size_of::<Out>())
            .then(|| Deferred::new(kernels, variant(Source::InPlace), build));
        Ok(Self { reader, apart, in_place, types: PhantomData })
    }

    /// Scans each column of `input` into the same places in `output`, whose padding is left as it was. Returns the
    /// part of `output` that is as long as `input`.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`](crate::Error::Invalid) for a `matrix` that makes no shape. Otherwise [those of recording a
    /// primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'b, In>>,
        matrix: Matrix,
        output: impl Into<Slice<'a, Out>>,
        prefix: Prefix,
    ) -> Result<Slice<'a, Out>> {
        let input = self.reader.accept(input.into())?;
        let (items, length) = (input.slice, input.slice.length());
        let params = self.apart.cut(matrix, length.capacity())?.scanning(prefix);
        let output = check_room("output", output.into(), length.capacity())?;
        check_in_place(items, output)?;
        let arguments = input.extras()?.maps(("input", items), ("output", output));
        arguments.check(rec.gpu())?.check_fits_bindings(rec.gpu())?;
        let bindings = input.bindings().bind("items", length);
        let (bands, bindings) = match self.in_place.as_ref().filter(|_| is_in_place(items, output))
        {
            Some(in_place) => (in_place.get()?, bindings),
            None => (&self.apart, bindings.bind("input", items.uncounted())),
        };
        rec.batch("column_scan", traffic(length, size_of::<In>() + size_of::<Out>()), |rec| {
            let read = self.reader.bind(rec, &input, &(0..items.capacity()))?;
            bands.scan(rec, read.bind(bindings), params, output.untyped())
        })?;
        output.with_length(length)
    }
}
