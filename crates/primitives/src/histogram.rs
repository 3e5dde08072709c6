use std::marker::PhantomData;
use std::ops::Range;

use lanework_shaders::tuning::{HISTOGRAM_TILES, HISTOGRAM_WORKGROUPS};
use lanework_shaders::variants::{self, Binning};

use crate::plumbing::{Arguments, Chunks, compile, traffic, type_of};
use crate::{
    Argument, Element, Error, Fragment, Grid, Input, Iota, Kernel, KernelCache, Map, Recorder,
    Result, Scalar, Slice, Tiling,
};

/// What a [`Histogram`] can count: `u32`, `i32` or `f32`.
pub trait BinKey: Scalar {}

impl BinKey for u32 {}
impl BinKey for i32 {}
impl BinKey for f32 {}

/// Which key goes in which bin. There are as many bins as the output has elements.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Bins<K> {
    first: K,
    /// Only for floats.
    end: Option<f32>,
}

impl<K: BinKey + Eq> Bins<K> {
    /// A bin for each integer: bin b counts the keys that equal `first + b`.
    pub fn starting_at(first: K) -> Self {
        Self { first, end: None }
    }
}

impl Bins<f32> {
    /// Bins of one width over a finite range. A key in the range goes in bin
    /// `(key - start) * (bins / (end - start))`, worked out in `f32` and rounded down, or in the last.
    pub fn even(range: Range<f32>) -> Self {
        Self { first: range.start, end: Some(range.end) }
    }
}

impl<K: BinKey> Bins<K> {
    /// `BinParams` in bins_integer.wgsl or bins_even.wgsl.
    fn params(&self, bins: usize) -> Result<[u32; 3]> {
        let first: u32 = bytemuck::cast(self.first);
        let Some(end) = self.end else { return Ok([first, 0, 0]) };
        let start = f32::from_bits(first);
        let bins_per_unit = bins as f32 / (end - start);
        if !(bins_per_unit.is_normal() && bins_per_unit > 0.0) {
            return Err(Error::invalid(
                "bins",
                format!("{start}..{end} cannot be cut into {bins} bins of f32"),
            ));
        }
        Ok([first, end.to_bits(), bins_per_unit.to_bits()])
    }
}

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
/// - **Scratch:** none.
#[derive(Clone, Debug)]
pub struct Histogram<In, K = In> {
    /// Each with the most bins that it takes.
    count_locally: [(Kernel, usize); 2],
    count_globally: Kernel,
    clear: Iota,
    per_workgroup: u32,
    most_workgroups: u32,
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
        let binning = Binning { item: type_of::<In>()?, map, key: K::KIND };
        let [few_bins, many_bins] = variants::local_bins(tuning);
        let [small, large] =
            [few_bins, many_bins].map(|bins| variants::histogram(tuning, &binning, bins));
        Ok(Self {
            count_locally: [
                (compile(kernels, &small, "count_locally")?, few_bins as usize),
                (compile(kernels, &large, "count_locally")?, many_bins as usize),
            ],
            count_globally: compile(kernels, &small, "count_globally")?,
            clear: Iota::new(kernels)?,
            per_workgroup: small.shape.tile() * HISTOGRAM_TILES,
            most_workgroups: tuning.spans.min(HISTOGRAM_WORKGROUPS),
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
        Arguments::default()
            .reads("input", input.slice)
            .writes("counts", counts)
            .extras(&input)
            .check(rec.gpu())?;
        if counts.capacity() == 0 {
            return Err(Error::Length { argument: "counts".into(), len: 0, needed: 1 });
        }
        let (len, bin_params) = (input.slice.capacity(), bins.params(counts.capacity())?);
        let chunks = Chunks::new(rec.gpu(), len, &[input.slice.untyped()])?;

        let mut local =
            self.count_locally.iter().map(|(kernel, most)| (kernel, most / counts.capacity()));
        let (kernel, copies) =
            local.find(|(_, copies)| *copies > 0).unwrap_or((&self.count_globally, 0));
        let overwrites = copies > 0 && chunks.count() == 1 && len <= self.per_workgroup as usize;
        let tiling = match overwrites {
            true => Tiling::fixed(1),
            false => Tiling::of(self.per_workgroup).at_most(self.most_workgroups),
        };
        let params = [copies.clamp(1, 32).ilog2(), overwrites.into()];
        rec.batch("histogram", traffic(input.slice.length(), size_of::<In>()), |rec| {
            if !overwrites {
                self.clear.clear(rec, counts)?;
            }
            (0..chunks.count()).map(|index| chunks.range(index)).try_for_each(|range| {
                let (chunk_params, items) = (Chunks::params(&range, 0), input.slice.slice(range)?);
                let bindings = (input.bindings())
                    .bind("input", items)
                    .bind("counts", counts)
                    .bind("chunk_params", Argument::params(&chunk_params))
                    .bind("histogram_params", Argument::params(&params))
                    .bind("bin_params", Argument::params(&bin_params));
                kernel.record(rec, bindings, Grid::tiled(items, tiling))
            })
        })
    }
}
