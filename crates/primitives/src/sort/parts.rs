//! Dealing segments to workgroups; see sort/segments.wgsl.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::authoring::Chunks;
use crate::plumbing::Deferred;
use crate::segmented::CutParams;
use crate::{
    Argument, Bindings, Grid, Iota, Kernel, KernelCache, Lease, Length, Recorder, Result, Segments,
    Slice, parameters,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SegmentParams {
    tile: u32,
    block: u32,
    is_whole: u32,
}

parameters!(SegmentParams { tile, block, is_whole });

/// As in plan_segments.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PlanParams {
    window: u32,
}

parameters!(PlanParams { window });

/// How an input is cut.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout<'a> {
    /// Not at all. It has this capacity.
    Whole(usize),
    Rows {
        width: usize,
        rows: usize,
    },
    Offsets(Slice<'a, u32>),
}

impl<'a> Layout<'a> {
    pub fn of(segments: Option<Segments<'a>>, items: usize) -> Result<Self> {
        let Some(segments) = segments else { return Ok(Self::Whole(items)) };
        let (rows, width) = (segments.capacity(items)?, segments.params().width as usize);
        Ok(segments.as_offsets().map_or(Self::Rows { width, rows }, Self::Offsets))
    }

    /// The most segments that there can be.
    pub fn segments(self) -> usize {
        match self {
            Self::Whole(_) => 1,
            Self::Rows { rows, .. } => rows,
            Self::Offsets(offsets) => offsets.capacity().saturating_sub(1),
        }
    }

    fn offsets(self) -> Option<Slice<'a, u32>> {
        if let Self::Offsets(offsets) = self { Some(offsets) } else { None }
    }

    /// The most keys in a segment, if the host can know it.
    pub fn width(self) -> Option<usize> {
        match self {
            Self::Whole(width) | Self::Rows { width, .. } => Some(width),
            Self::Offsets(_) => None,
        }
    }

    /// For rows that are larger than a binding, ranges of them that each fit one, or else are one row.
    pub fn pieces(self, chunks: Chunks) -> Option<impl Iterator<Item = Piece>> {
        let (width, rows) = match self {
            Self::Rows { width, rows } if chunks.count() > 1 => (width, rows),
            _ => return None,
        };
        let each = (2 * chunks.size() / width).max(1);
        Some(
            (0..rows)
                .step_by(each)
                .map(move |start| Piece { rows: start..rows.min(start + each), width }),
        )
    }
}

/// Some of the rows.
pub(crate) struct Piece {
    rows: Range<usize>,
    width: usize,
}

impl Piece {
    pub fn layout(&self) -> Layout<'static> {
        Layout::Rows { width: self.width, rows: self.rows.len() }
    }

    pub fn keys(&self) -> Range<usize> {
        self.places(self.width)
    }

    /// Its part of something that has `stride` elements for each row.
    pub fn places(&self, stride: usize) -> Range<usize> {
        self.rows.start * stride..self.rows.end * stride
    }
}

/// The sizes of a tile and a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    pub tile: u32,
    pub block: u32,
}

type List = Lease<[u32; 2]>;

/// The batches of short segments and the blocks of long ones, in one call.
pub(crate) struct Parts<'a> {
    layout: Layout<'a>,
    items: Length<'a>,
    params: (CutParams, SegmentParams),
    /// The most batches and blocks.
    most: [usize; 2],
    /// For offsets: how many there are of each, and the lists.
    lists: Option<(Lease<u32>, [List; 2])>,
}

impl<'a> Parts<'a> {
    /// Of rows or a whole input, which need no plan.
    pub fn even(layout: Layout<'a>, items: Length<'a>, Sizes { tile, block }: Sizes) -> Self {
        let (width, rows) = (layout.width().unwrap_or(0), layout.segments());
        let most = match (tile as usize).checked_div(width) {
            None => [0, 0],
            Some(0) if matches!(layout, Layout::Whole(_)) => {
                [0, items.capacity().div_ceil(block as usize)]
            }
            Some(0) => [0, rows * width.div_ceil(block as usize)],
            Some(rows_a_batch) => [rows.div_ceil(rows_a_batch), 0],
        };
        let is_whole = matches!(layout, Layout::Whole(_)).into();
        let params = (CutParams { width: width as u32 }, SegmentParams { tile, block, is_whole });
        Self { layout, items, params, most, lists: None }
    }

    /// What every kernel that has segments binds.
    pub fn bindings(&self) -> Bindings<'_> {
        let offsets = self.layout.offsets().map(Slice::uncounted);
        (Bindings::new().bind("offsets", offsets).bind("items", self.items))
            .bind("cut_params", Argument::checked_params(&self.params.0))
            .bind("segment_params", Argument::checked_params(&self.params.1))
    }

    /// How many batches there are and what they bind, unless there can be none.
    pub fn batches(&self) -> Result<Option<(Length<'_>, Bindings<'_>)>> {
        self.listed(0)
    }

    /// The same for blocks.
    pub fn blocks(&self) -> Result<Option<(Length<'_>, Bindings<'_>)>> {
        self.listed(1)
    }

    fn listed(&self, which: usize) -> Result<Option<(Length<'_>, Bindings<'_>)>> {
        let most = self.most[which];
        let length = match &self.lists {
            Some((counts, _)) => Length::counted(counts.as_slice().slice(which..=which)?, most)?,
            None => most.into(),
        };
        let list = self.lists.as_ref().map(|(_, lists)| &lists[which]);
        Ok((most > 0).then(|| (length, self.bindings().bind("parts", list))))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Planner {
    clear: Iota,
    plan_segments: Deferred<Kernel>,
}

impl Planner {
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let variant = lanework_recipes::sort::planner(kernels.tuning());
        let plan_segments = Deferred::entry(kernels, &variant, "plan_segments");
        Ok(Self { clear: Iota::new(kernels)?, plan_segments })
    }

    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        layout: Layout<'a>,
        items: Length<'a>,
        sizes: Sizes,
    ) -> Result<Parts<'a>> {
        let parts = Parts::even(layout, items, sizes);
        let (len, segments) = (items.capacity(), layout.segments());
        let Some(offsets) = layout.offsets().filter(|_| len > 0 && segments > 0) else {
            return Ok(parts);
        };
        let params = PlanParams { window: sizes.tile - sizes.tile / 16 };
        let windows = len.div_ceil(params.window as usize);
        let long_segments = segments.min(len / (sizes.tile as usize + 1));
        let blocks =
            if long_segments == 0 { 0 } else { len / sizes.block as usize + long_segments };
        let most = [2 * windows, blocks];

        let (counts, lists) = (rec.scratch(2)?, [rec.scratch(most[0])?, rec.scratch(most[1])?]);
        self.clear.clear(rec, counts.as_slice())?;
        let bindings = (parts.bindings().bind("counts", &counts))
            .bind("cuts", offsets.length())
            .bind("batches", &lists[0])
            .bind("blocks", &lists[1])
            .bind("plan_params", Argument::checked_params(&params));
        self.plan_segments.get()?.record(rec, bindings, Grid::over(windows))?;
        Ok(Parts { most, lists: Some((counts, lists)), ..parts })
    }
}
