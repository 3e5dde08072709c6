use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::Variant;
use lanework_recipes::histogram::{self, Binning};

use crate::authoring::{Chunks, element_type};
use crate::plumbing::{ChunkParams, Deferred, Quads, compile, traffic};
use crate::{
    Argument, BinKey, Bins, Element, Error, Fragment, Grid, Input, Iota, Kernel, KernelCache,
    Lease, Map, Recorder, Result, Slice, Tiling, parameters,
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
/// - **Scratch:** none for integers, and a word for each bin for floats.
#[derive(Clone, Debug)]
pub struct Histogram<In, K = In> {
    /// Each with the most bins that it takes.
    count_locally: [(Deferred<Kernel>, usize); 2],
    count_globally: Deferred<Kernel>,
    /// Integers need their counts cleared, and floats their edges found as well.
    clear: Iota,
    find_edges: Deferred<Kernel>,
    edge_tiling: Tiling,
    per_workgroup: u32,
    most_workgroups: u32,
    /// The same where the bins are few.
    few_bins_workgroups: u32,
    most_windows: u32,
    types: PhantomData<fn(In) -> K>,
}

impl<K: BinKey> Histogram<K> {
    /// Compiles a histogram of the items themselves.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Self::compile(kernels, None)
    }
}

impl<In: Element, K: BinKey> Histogram<In, K> {
    /// Compiles a histogram of the keys that `map` gives.
    pub fn mapped(kernels: &KernelCache, map: Map<In, K>) -> Result<Self> {
        Self::compile(kernels, Some(map.source))
    }

    fn compile(kernels: &KernelCache, map: Option<Fragment>) -> Result<Self> {
        let tuning = kernels.tuning();
        let binning = Binning { item: element_type::<In>()?, map, key: element_type::<K>()? };
        let [few_bins, many_bins] = histogram::local_bins(tuning);
        let [small, large] =
            [few_bins, many_bins].map(|bins| histogram::variant(tuning, &binning, bins));
        let locally = |kernels: &_, variant: &Variant| compile(kernels, variant, "count_locally");
        let count_locally = [(small.clone(), few_bins), (large, many_bins)]
            .map(|(variant, bins)| (Deferred::new(kernels, variant, locally), bins as usize));
        let edges = histogram::edges(tuning);
        // A thread for each bin where the grid allows, since lavapipe cuts long loops short.
        let edge_tiling = Tiling::of(edges.shape.threads()).at_most(tuning.most_workgroups);
        let find_edges = Deferred::new(kernels, edges, |kernels, variant| {
            compile(kernels, variant, "find_edges")
        });
        count_locally[0].0.get()?;
        if binning.is_even() {
            find_edges.get()?;
        }
        let plain = binning.map.is_none().then(|| tuning.get(&histogram::PLAIN_WORKGROUPS));
        Ok(Self {
            few_bins_workgroups: small.shape.spans.min(plain.unwrap_or(u32::MAX)),
            per_workgroup: small.shape.block(),
            most_workgroups: small.shape.spans,
            most_windows: tuning.get(&histogram::WINDOWS).min(small.shape.spans),
            count_locally,
            count_globally: Deferred::new(kernels, small, |kernels, variant| {
                compile(kernels, variant, "count_globally")
            }),
            clear: Iota::new(kernels)?,
            find_edges,
            edge_tiling,
            types: PhantomData,
        })
    }

    /// Overwrites `counts` with the histogram of `input`.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'a, 'a, In>>,
        counts: impl Into<Slice<'a, u32>>,
        bins: Bins<K>,
    ) -> Result<()> {
        let (input, counts) = (input.into(), counts.into().uncounted());
        input.extras()?.reads("input", input.slice).writes("counts", counts).check(rec.gpu())?;
        if counts.capacity() == 0 {
            return Err(Error::Length { argument: "counts".into(), len: 0, needed: 1 });
        }
        let (len, even) = (input.slice.capacity(), bins.even_bins(counts.capacity())?);
        let chunks = Chunks::new(rec.gpu(), "input", len, &[input.slice.untyped()])?;

        let (kernel, params, tiling) = self.plan(counts.capacity(), len, chunks.count());
        rec.batch("histogram", traffic(input.slice.length(), size_of::<In>()), |rec| {
            let mut edges: Option<Lease<i32>> = None;
            let mut bindings = input.bindings().bind("counts", counts);
            if let Some(even) = &even {
                let edges = &*edges.insert(rec.scratch(counts.capacity())?);
                let arguments = (counts, edges, Argument::checked_params(&even.range));
                let grid = Grid::tiled(counts, self.edge_tiling);
                self.find_edges.get()?.record(rec, arguments, grid)?;
                bindings = bindings.bind("edges", edges);
            } else if params.overwrites == 0 {
                self.clear.clear(rec, counts)?;
            }
            let integers = bins.integers();
            let bin_params = (even.as_ref()).map_or(Argument::checked_params(&integers), |even| {
                Argument::checked_params(&even.estimate)
            });
            chunks.ranges().try_for_each(|range| {
                let (chunk_params, items) = (ChunkParams::of(&range), input.slice.slice(range)?);
                let mut bindings = (bindings.clone())
                    .bind("input", items)
                    .bind("chunk_params", Argument::checked_params(&chunk_params))
                    .bind("histogram_params", Argument::checked_params(&params))
                    .bind("bin_params", bin_params);
                if kernel.variant().has_quads {
                    bindings = bindings.bind("quads", Quads::of(items)?.if_aligned());
                }
                kernel.get()?.record(rec, bindings, Grid::tiled(items, tiling))
            })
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
