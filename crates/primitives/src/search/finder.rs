//! The dispatches of search/search.wgsl.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::{Shape, Variant, search};

use super::SearchOptions;
use crate::authoring::UntypedSlice;
use crate::plumbing::{Deferred, compile};
use crate::sort::in_words;
use crate::{
    Argument, Grid, Input, Kernel, KernelCache, Lease, Recorder, Result, Slice, Tiling, parameters,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SearchParams {
    is_upper: u32,
    is_within_segment: u32,
}

parameters!(SearchParams { is_upper, is_within_segment });

#[derive(Clone, Debug)]
pub(super) struct Finder {
    search: Kernel,
    search_segments: Deferred<Kernel>,
    take_samples: Deferred<Kernel>,
    find_corners: Deferred<Kernel>,
    shape: Shape,
    stride: u32,
    cached_keys: usize,
    many_needles: usize,
}

impl Finder {
    pub fn new<K>(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        let (tuning, later) = (kernels.tuning(), |entry| Deferred::entry(kernels, variant, entry));
        Ok(Self {
            search: compile(kernels, variant, "search")?,
            search_segments: later("search_segments"),
            take_samples: later("take_samples"),
            find_corners: later("find_corners"),
            shape: variant.shape,
            stride: search::stride(tuning, size_of::<K>() as u32),
            cached_keys: tuning.get(&search::CACHED_BYTES) as usize / size_of::<K>(),
            many_needles: tuning.get(&search::MANY_NEEDLES) as usize,
        })
    }

    /// Each of `outputs` comes with whether it takes upper bounds.
    pub fn record<'a, K: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        (keys, needles): (&Input<'_, '_, K>, Slice<'_, K>),
        outputs: impl IntoIterator<Item = (Slice<'a, u32>, bool)>,
        options: SearchOptions<'_>,
    ) -> Result<()> {
        let ((key_words, keys_lead), (needle_words, needles_lead)) =
            (in_words("keys", keys.slice)?, in_words("needles", needles)?);
        let order = options.order.params(size_of::<K>(), [keys_lead, needles_lead]);
        let cuts = options.segments.map(|both| both.map(|segments| segments.params()));
        let samples = self.room_for_samples::<K>(rec, keys.slice.capacity(), needles.capacity())?;
        let has_corners = options.segments.is_none() && needles.capacity() >= self.many_needles;
        let tiles = needles.capacity().div_ceil(self.shape.tile() as usize);
        let corners = rec.scratch::<u32>(if has_corners { tiles + 1 } else { 0 })?;

        let mut bindings =
            (keys.bindings().bind("keys", key_words).bind("other_keys", needle_words))
                .bind("items", keys.slice.length())
                .bind("needles", needles.length())
                .bind("new_samples", samples.as_bound())
                .bind("samples", samples.as_bound())
                .bind("new_corners", &corners)
                .bind("corners", &corners);
        if self.search.takes("", "sort_params") {
            bindings = bindings.bind("sort_params", Argument::checked_params(&order));
        }
        let mut search = &self.search;
        if let Some(([of_keys, of_needles], [key_cuts, needle_cuts])) =
            options.segments.zip(cuts.as_ref())
        {
            search = self.search_segments.get()?;
            bindings = (bindings.bind("offsets", of_keys.as_offsets()))
                .bind("needle_offsets", of_needles.as_offsets())
                .bind("cut_params", Argument::checked_params(key_cuts))
                .bind("needle_params", Argument::checked_params(needle_cuts));
        }

        if !samples.is_empty() {
            let grid = Grid::tiled(keys.slice, Tiling::of(self.shape.threads() * self.stride));
            self.take_samples.get()?.record(rec, bindings.clone(), grid)?;
        }
        outputs.into_iter().try_for_each(|(output, is_upper)| {
            let params = SearchParams {
                is_upper: is_upper.into(),
                is_within_segment: options.is_within_segment.into(),
            };
            let bindings = (bindings.clone().bind("output", output))
                .bind("search_params", Argument::checked_params(&params));
            if has_corners {
                let threads = (tiles + 1).div_ceil(self.shape.items as usize);
                self.find_corners.get()?.record(rec, bindings.clone(), Grid::over(threads))?;
            }
            search.record(rec, bindings, Grid::tiled(needles, Tiling::of(self.shape.tile())))
        })
    }

    /// Taking a sample is one trip to memory, and samples spare each needle several.
    fn room_for_samples<K: Pod>(
        &self,
        rec: &Recorder<'_>,
        keys: usize,
        needles: usize,
    ) -> Result<Samples<K>> {
        let samples = keys / self.stride as usize;
        let len = if keys > self.cached_keys && needles >= samples / 4 { samples } else { 0 };
        Ok(match size_of::<K>() {
            ..4 => Samples::Widened(rec.scratch(len)?),
            _ => Samples::Keys(rec.scratch(len)?),
        })
    }
}

/// A key of under a word is held in one.
enum Samples<K> {
    Keys(Lease<K>),
    Widened(Lease<u32>),
}

impl<K: Pod> Samples<K> {
    fn as_bound(&self) -> UntypedSlice<'_> {
        match self {
            Self::Keys(keys) => keys.as_slice().untyped(),
            Self::Widened(words) => words.as_slice().untyped(),
        }
    }

    fn is_empty(&self) -> bool {
        self.as_bound().byte_range().is_empty()
    }
}
