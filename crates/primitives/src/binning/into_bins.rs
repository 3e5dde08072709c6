use std::marker::PhantomData;

use lanework_recipes::histogram::Binning;
use lanework_recipes::into_bins;

use super::edges::EdgeFinder;
use super::methods::{Binner, Job};
use crate::authoring::{Arguments, Column, check_companion, element_type};
use crate::plumbing::{Deferred, traffic};
use crate::{
    BinKey, Edges, Element, Error, Fold, Fragment, Input, KernelCache, Map, Recorder, Result, Slice,
};

/// Combines the items whose keys fall in each bin, with no sort: a weighted histogram, or a GROUP BY on small keys. An
/// empty bin gives the identity. Keys outside every bin, and NaN, are left out.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let by_store = ReduceIntoBins::<u8, f32>::new(&KernelCache::new(&gpu), Operator::sum())?;
/// let (stores, sales, sums) = (gpu.upload(&[2, 0, 2])?, gpu.upload(&[1.5, 4.0, 2.0])?, gpu.zeroed(3)?);
/// gpu.run(|rec| by_store.record(rec, &stores, &sales, &sums, Bins::starting_at(0)))?;
/// assert_eq!(gpu.read(&sums)?.wait()?, [4.0, 0.0, 3.5]);
/// # Ok::<(), Error>(())
/// ```
///
/// Atomics take integer sums, bitwise operators, minima and maxima of up to 32 bits, sums of `f32` and `f16`, and
/// tuples of those. Any other operator is slower, keeps the order, and reads the input again for each 256 bins, or for
/// fewer if its values are over 32 bytes.
///
/// - **Floats** are the same bits on every run, unless the fold is [`unrepeatable`](Fold::unrepeatable). A sum of `f32` by
///   atomics is the exact sum, rounded once.
/// - **Aliasing:** `output` is in another buffer than the inputs.
/// - **Size:** any input buffers. By atomics, as many bins as fit one binding, and otherwise 4,096.
/// - **Scratch:** by atomics, a value for each bin, in which an exact float takes 44 bytes. Otherwise 1,057 for each.
#[derive(Clone, Debug)]
pub struct ReduceIntoBins<K, In, Out = In> {
    /// For regular bins and for listed ones.
    binners: [Deferred<Binner>; 2],
    find_edges: EdgeFinder,
    is_mapped: bool,
    types: PhantomData<fn(K, In) -> Out>,
}

impl<K: BinKey, In: Element, Out: Element> ReduceIntoBins<K, In, Out> {
    /// Compiles a reduction whose keys are in a buffer, for [`record`](Self::record).
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, fold: impl Into<Fold<In, Out>>) -> Result<Self> {
        Self::compile(kernels, None, fold.into())
    }

    /// Compiles one that takes the keys that `key` makes of the items, for [`record_mapped`](Self::record_mapped). That
    /// is a module of its own, as each of several operators is.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn mapped(
        kernels: &KernelCache,
        key: Map<In, K>,
        fold: impl Into<Fold<In, Out>>,
    ) -> Result<Self> {
        Self::compile(kernels, Some(key.source), fold.into())
    }

    fn compile(kernels: &KernelCache, map: Option<Fragment>, fold: Fold<In, Out>) -> Result<Self> {
        let (fold, key) = (fold.resolved?, element_type::<K>()?);
        let binners = [false, true].map(|is_listed| {
            let binning =
                Binning { item: fold.item.clone(), map: map.clone(), key: key.clone(), is_listed };
            let ((variant, method), flagging) =
                (into_bins::variant(kernels.tuning(), &binning, &fold), fold.flagging());
            Deferred::new(kernels, variant, move |kernels, variant| {
                Binner::new(kernels, variant, method, flagging)
            })
        });
        binners[0].get()?;
        Ok(Self {
            binners,
            find_edges: EdgeFinder::new::<K>(kernels)?,
            is_mapped: map.is_some(),
            types: PhantomData,
        })
    }

    /// Overwrites `output` with the total of each bin. `keys` has the capacity of `input`, and if both have a GPU length, the same.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if it was built by `mapped`, and as a [histogram](crate::Histogram::record) has.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        keys: impl Into<Slice<'a, K>>,
        input: impl Into<Input<'a, 'a, In>>,
        output: impl Into<Slice<'a, Out>>,
        bins: impl Into<Edges<'a, K>>,
    ) -> Result<()> {
        let (keys, mut input) = (keys.into(), input.into());
        if self.is_mapped {
            return Err(Error::invalid("keys", "its map makes them; call `record_mapped`"));
        }
        if input.slice.length().count().is_none() && input.slice.capacity() == keys.capacity() {
            input.slice = input.slice.with_length(keys.length())?;
        }
        let keys = Column::of("keys", check_companion("keys", keys, input.slice.length())?);
        self.record_job(rec, (Some(keys), input), output.into(), bins.into())
    }

    /// The same by the keys of its map.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if it was built by `new`, and as a [histogram](crate::Histogram::record) has.
    pub fn record_mapped<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'a, In>>,
        output: impl Into<Slice<'a, Out>>,
        bins: impl Into<Edges<'a, K>>,
    ) -> Result<()> {
        if !self.is_mapped {
            return Err(Error::invalid(
                "keys",
                "it has no map to make them; pass them to `record`",
            ));
        }
        self.record_job(rec, (None, input.into()), output.into(), bins.into())
    }

    fn record_job<'a>(
        &self,
        rec: &mut Recorder<'_>,
        (keys, input): (Option<Column<'a>>, Input<'a, 'a, In>),
        output: Slice<'a, Out>,
        edges: Edges<'a, K>,
    ) -> Result<()> {
        let binner = self.binners[usize::from(edges.is_listed())].get()?;
        let (input, output, bins) =
            (binner.reader.accept(input)?, output.uncounted(), output.capacity());
        let arguments = input.extras()?.reads("input", input.slice).reads_columns(keys.as_slice());
        edges.among(arguments.writes("output", output), ("output", bins))?.check(rec.gpu())?;
        Arguments::new().writes("output", output).check_fits_bindings(rec.gpu())?;
        let bytes = size_of::<In>() + keys.map_or(0, |_| size_of::<K>());
        rec.batch("reduce_into_bins", traffic(input.slice.length(), bytes), |rec| {
            let edges = self.find_edges.record(rec, (edges, bins), None)?;
            let bindings = edges.bind(input.bindings()).bind("output", output);
            binner.record(rec, &Job { input: &input, keys, bindings, bins })
        })
    }
}
