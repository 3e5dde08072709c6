use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::engine::Filter;
use lanework_recipes::histogram::{self, Binning};

use super::edges::{EdgeFinder, Ready};
use crate::authoring::element_type;
use crate::plumbing::{ChunkParams, Deferred, Quads, Reader, traffic};
use crate::{
    Argument, BinKey, Bins, Edges, Element, Fragment, Grid, Input, Iota, Keep, Kernel, KernelCache,
    Map, Recorder, Result, Slice, Tiling, parameters,
};

/// As in histogram.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct HistogramParams {
    copies: u32,
    windows: u32,
    overwrites: u32,
}

parameters!(HistogramParams { copies, windows, overwrites });

/// Counts how many keys fall in each bin. Keys outside every bin, and NaN, are not counted.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let histogram = Histogram::new(&KernelCache::new(&gpu))?;
/// let (samples, counts) = (gpu.upload(&[0.1, 0.9, 0.7, 1.0, f32::NAN])?, gpu.zeroed(2)?);
/// gpu.run(|rec| histogram.record(rec, &samples, &counts, Bins::even(0.0..1.0)))?;
/// assert_eq!(gpu.read(&counts)?.wait()?, [1, 2]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Aliasing:** `counts` is in another buffer than `input`.
/// - **Size:** any input buffer; from 1 bin to all that fit one binding. Up to 4,096 bins are fastest.
/// - **Scratch:** none for integers, and a word for each even bin for floats.
#[derive(Clone, Debug)]
pub struct Histogram<In, K = In> {
    regular: Arc<Counter>,
    listed: Deferred<Counter>,
    /// Integers need their counts cleared, and floats their edges found as well.
    clear: Iota,
    find_edges: EdgeFinder,
    reader: Reader,
    types: PhantomData<fn(In) -> K>,
}

impl<K: BinKey> Histogram<K> {
    /// Compiles a histogram of the items themselves.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Self::compile(kernels, Filter::All, None)
    }
}

impl<In: Element, K: BinKey> Histogram<In, K> {
    /// Compiles a histogram of the keys that `map` gives.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn mapped(kernels: &KernelCache, map: Map<In, K>) -> Result<Self> {
        Self::compile(kernels, Filter::All, Some(map.source))
    }

    /// The same for only the items that `keep` selects, by a predicate or by flags. `map` may be given the others too.
    /// Their declarations are one module.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn of_kept(kernels: &KernelCache, keep: Keep, map: Map<In, K>) -> Result<Self> {
        Self::compile(kernels, keep.filter()?, Some(map.source))
    }

    fn compile(kernels: &KernelCache, filter: Filter, map: Option<Fragment>) -> Result<Self> {
        let binning = Binning {
            item: element_type::<In>()?,
            map,
            key: element_type::<K>()?,
            is_listed: false,
        };
        let regular = Counter::new(kernels, &binning, &filter)?;
        let (variant, listed) =
            (regular.count_globally.variant(), Binning { is_listed: true, ..binning });
        Ok(Self {
            reader: Reader::new(kernels, variant, filter.flagging())?,
            listed: Deferred::new(kernels, variant.clone(), move |kernels, _| {
                Counter::new(kernels, &listed, &filter)
            }),
            regular: Arc::new(regular),
            clear: Iota::new(kernels)?,
            find_edges: EdgeFinder::new::<K>(kernels)?,
            types: PhantomData,
        })
    }

    /// Overwrites `counts` with the histogram of `input`.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`](crate::Error::Invalid) for bins whose range is empty or not finite. Otherwise [those of recording a
    /// primitive](crate#errors).
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'a, In>>,
        counts: impl Into<Slice<'a, u32>>,
        bins: Bins<K>,
    ) -> Result<()> {
        self.record_between(rec, input, counts, bins.into())
    }

    /// The same for bins of any widths.
    ///
    /// # Errors
    ///
    /// [`Error::Length`](crate::Error::Length) unless there is one edge more than there are bins, and
    /// [`Error::Invalid`](crate::Error::Invalid) for edges with a GPU length. Otherwise [those of recording a
    /// primitive](crate#errors).
    pub fn record_between<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'a, In>>,
        counts: impl Into<Slice<'a, u32>>,
        edges: Edges<'a, K>,
    ) -> Result<()> {
        let (input, counts) = (self.reader.accept(input.into())?, counts.into().uncounted());
        let arguments = input.extras()?.reads("input", input.slice).writes("counts", counts);
        edges.among(arguments, ("counts", counts.capacity()))?.check(rec.gpu())?;
        let chunks = self.reader.chunks(rec.gpu(), ("input", &input), &[])?;

        let counter = if edges.is_listed() { self.listed.get()? } else { &self.regular };
        let (kernel, params, tiling) =
            counter.plan(counts.capacity(), input.slice.capacity(), chunks.count());
        rec.batch("histogram", traffic(input.slice.length(), size_of::<In>()), |rec| {
            let edges = self.find_edges.record(rec, (edges, counts.capacity()), Some(counts))?;
            if params.overwrites == 0 && !matches!(edges, Ready::Even(..)) {
                self.clear.clear(rec, counts)?;
            }
            chunks.ranges().try_for_each(|range| {
                let read = self.reader.bind(rec, &input, &range)?;
                let (chunk_params, items) = (ChunkParams::of(&range), input.slice.slice(range)?);
                let mut bindings = (edges.bind(read.bind(input.bindings())).bind("counts", counts))
                    .bind("input", items)
                    .bind("chunk_params", Argument::checked_params(&chunk_params))
                    .bind("histogram_params", Argument::checked_params(&params));
                if kernel.variant().has_quads {
                    bindings = bindings.bind("quads", Quads::of(items)?.if_aligned());
                }
                kernel.get()?.record(rec, bindings, Grid::tiled(items, tiling))
            })
        })
    }
}

/// The kernels for one kind of edges.
#[derive(Debug)]
struct Counter {
    /// Each with the most bins that it takes.
    count_locally: [(Deferred<Kernel>, usize); 2],
    count_globally: Deferred<Kernel>,
    per_workgroup: u32,
    most_workgroups: u32,
    /// The same where the bins are few.
    few_bins_workgroups: u32,
    most_windows: u32,
}

impl Counter {
    fn new(kernels: &KernelCache, binning: &Binning, filter: &Filter) -> Result<Self> {
        let tuning = kernels.tuning();
        let count_locally = histogram::local_bins(tuning).map(|bins| {
            let variant = histogram::variant(tuning, (binning, filter), bins);
            (Deferred::entry(kernels, &variant, "count_locally"), bins as usize)
        });
        count_locally[0].0.get()?;
        let small = count_locally[0].0.variant();
        let is_plain = binning.map.is_none() && !binning.is_listed;
        let plain = is_plain.then(|| tuning.get(&histogram::PLAIN_WORKGROUPS));
        Ok(Self {
            few_bins_workgroups: small.shape.spans.min(plain.unwrap_or(u32::MAX)),
            per_workgroup: small.shape.block(),
            most_workgroups: small.shape.spans,
            most_windows: tuning.get(&histogram::WINDOWS).min(small.shape.spans),
            count_globally: Deferred::entry(kernels, small, "count_globally"),
            count_locally,
        })
    }

    /// How to count `len` items in `chunks` chunks.
    fn plan(
        &self,
        bins: usize,
        len: usize,
        chunks: usize,
    ) -> (&Deferred<Kernel>, HistogramParams, Tiling) {
        let [small, large] = &self.count_locally;
        let (local, most_bins) = if bins <= small.1 { small } else { large };
        let (kernel, windows, is_local) = match bins.div_ceil(*most_bins) as u32 {
            windows if windows <= self.most_windows => (local, windows, true),
            _ => (&self.count_globally, 1, false),
        };
        let overwrites = is_local && chunks == 1 && len <= self.per_workgroup as usize;
        let most = if bins <= small.1 { self.few_bins_workgroups } else { self.most_workgroups };
        let tiling = match overwrites {
            true => Tiling::fixed(windows),
            // Whatever the length, there must be a workgroup for each window.
            false => Tiling::of(self.per_workgroup).at_most(most + 1 - windows).plus(windows - 1),
        };
        // With room for one bin more where there is any; see `count_locally`.
        let copies = (most_bins / (bins + 1)).clamp(1, 32) as u32;
        (kernel, HistogramParams { copies, windows, overwrites: overwrites.into() }, tiling)
    }
}
