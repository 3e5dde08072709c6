//! The dispatches of top_k/groups.wgsl.

use bytemuck::Pod;
use lanework_recipes::sort::KeyType;
use lanework_recipes::top_k::{self, Wanted};

use super::selector::{Places, Query, Selector};
use crate::plumbing::compile_each;
use crate::sort::{Job, Layout, Numbering, Pairs, Parts};
use crate::{Grid, Kernel, KernelCache, Length, Recorder, Result, Slice, Tiling};

const GROUP: usize = top_k::GROUP as usize;
/// Grouping must leave no more than this part of a row, or it takes more scratch than it is worth.
const LEAST_SHRINKAGE: usize = 10;

/// A selection of the first k that makes long rows short beforehand.
#[derive(Clone, Debug)]
pub(super) struct Grouping {
    pub selector: Selector,
    best_of_groups: Kernel,
    gather_groups: Kernel,
    locate_winners: Kernel,
    tile: usize,
}

impl Grouping {
    pub fn new(kernels: &KernelCache, key: KeyType) -> Result<Self> {
        let top_k::Selection { long, group_tile, .. } =
            top_k::selection(kernels.tuning(), key, Wanted::First);
        let [best_of_groups, gather_groups, locate_winners] =
            compile_each(kernels, &long, ["best_of_groups", "gather_groups", "locate_winners"])?;
        Ok(Self {
            selector: Selector::new(kernels, key, Wanted::First)?,
            best_of_groups,
            gather_groups,
            locate_winners,
            tile: group_tile as usize,
        })
    }

    /// As [`Selector::record`].
    pub fn record<K: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        query: Query<'_, K>,
        tile: u32,
    ) -> Result<()> {
        let (k, rows, sizes) = (query.stride(), query.layout.segments(), self.selector.sizes);
        let shortest = (LEAST_SHRINKAGE * GROUP).saturating_mul(k).max(1 + sizes.block as usize);
        let Some(width) =
            query.layout.width().filter(|&width| width >= shortest.max(1 + tile as usize))
        else {
            return self.selector.record(rec, query, tile);
        };
        let (groups, candidates) = (rec.scratch(rows * k)?, rec.scratch(rows * k * GROUP)?);
        if rec.gpu().limits().max_storage_buffer_binding_size / 2
            < candidates.as_slice().byte_range().end
        {
            return self.selector.record(rec, query, tile);
        }
        self.find_best_groups(rec, query, width, groups.as_slice())?;

        for range in query.chunks(rec)?.ranges() {
            let job = Job { to: Pairs::of_keys(candidates.as_slice()), ..query.job };
            let job = Job { numbering: Numbering::default(), ..job }.reading(range)?;
            let parts = Parts::even(chunk_layout(query.layout, job.length), job.length, sizes);
            let (bindings, grid) = (parts.bindings().bind("groups", &groups), rows * k * GROUP);
            query.record(rec, (job, &self.gather_groups), bindings, Grid::over(grid))?;
        }
        let among_candidates = on_rows(candidates.as_slice(), rows, query);
        self.selector.record(rec, among_candidates, 0)?;

        // This reads no keys, so it takes an input of any size at once.
        let parts = Parts::even(query.layout, query.job.length, sizes);
        let (job, bindings) = (query.job.reading(0..0)?, parts.bindings().bind("groups", &groups));
        query.record(rec, (job, &self.locate_winners), bindings, Grid::over(rows * k))
    }

    /// Writes each row's best `groups`, in the order that they lie in.
    fn find_best_groups<K: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        query: Query<'_, K>,
        width: usize,
        groups: Slice<'_, u32>,
    ) -> Result<()> {
        let rows = query.layout.segments();
        let bests = rec.scratch::<K>(rows * width.div_ceil(GROUP))?;
        for range in query.chunks(rec)?.ranges() {
            let job = query.job.reading(range.clone())?;
            let layout = chunk_layout(query.layout, job.length);
            let (width, first) = (layout.width().unwrap_or(0), range.start / GROUP);
            let own_bests = bests.as_slice().slice(first..first + rows * width.div_ceil(GROUP))?;
            let job = Job { to: Pairs::of_keys(own_bests), ..job };
            let parts = Parts::even(layout, job.length, self.selector.sizes);
            let grid = Grid::tiled(rows * width.div_ceil(self.tile), Tiling::of(1));
            query.record(rec, (job, &self.best_of_groups), parts.bindings(), grid)?;
        }
        let unused = rec.scratch(groups.capacity())?;
        let job = Job { to: Pairs::of_keys(unused.as_slice()), ..query.job };
        let places = Places::First { k: query.stride().into(), indices: groups };
        self.record(rec, on_rows(bests.as_slice(), rows, Query { job, places, ..query }), 0)
    }
}

/// A chunk of a whole input is a row of its own.
fn chunk_layout<'a>(layout: Layout<'a>, chunk: Length<'_>) -> Layout<'a> {
    if let Layout::Whole(_) = layout { Layout::Whole(chunk.capacity()) } else { layout }
}

/// `query`, but on so many `rows` of other `keys`, and with indices within those.
fn on_rows<'a, K: Pod>(keys: Slice<'a, K>, rows: usize, query: Query<'a, K>) -> Query<'a, K> {
    let (width, job) =
        (keys.capacity() / rows, Job::of_keys(keys, query.job.to.keys, query.job.order));
    let (layout, is_within_segment) = match query.layout {
        Layout::Whole(_) => (Layout::Whole(width), false),
        _ => (Layout::Rows { width, rows }, true),
    };
    let job = Job { numbering: Numbering { origin: 0, is_within_segment }, ..job };
    Query { job, layout, places: query.places }
}
