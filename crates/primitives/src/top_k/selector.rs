//! The dispatches of top_k/select.wgsl and short_segments.wgsl.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::sort::KeyType;
use lanework_recipes::top_k::{self, DIGITS, Wanted};

use crate::authoring::Chunks;
use crate::plumbing::{Deferred, compile, compile_each};
use crate::sort::{Job, Layout, Parts, Piece, Planner, Sizes};
use crate::{
    Argument, Bindings, Grid, Iota, Kernel, KernelCache, Length, Recorder, Result, Slice, Tiling,
    parameters,
};

/// Each workgroup adds up the tallies of all the blocks before its own, so there are never many.
const MOST_BLOCKS: usize = 4096;

/// As in places.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PlaceParams {
    stride: u32,
    parts: u32,
}

parameters!(PlaceParams { stride, parts });

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SelectParams {
    known_bytes: u32,
    place: u32,
    earlier_blocks: u32,
}

parameters!(SelectParams { known_bytes, place, earlier_blocks });

/// What goes in each segment's row of the output.
#[derive(Clone, Copy)]
pub(super) enum Places<'a> {
    First {
        k: Length<'a>,
        indices: Slice<'a, u32>,
    },
    /// With `parts` of 0 unless they are quantiles.
    Ranks {
        ranks: Slice<'a, u32>,
        parts: u32,
    },
}

/// One selection. Its job goes from the input to the rows of places.
#[derive(Clone, Copy)]
pub(super) struct Query<'a, K> {
    pub job: Job<'a, K, ()>,
    pub layout: Layout<'a>,
    pub places: Places<'a>,
}

impl<'a, K: Pod> Query<'a, K> {
    /// The places in a row.
    pub fn stride(&self) -> usize {
        match self.places {
            Places::First { k, .. } => k.capacity(),
            Places::Ranks { ranks, .. } => ranks.capacity(),
        }
    }

    pub fn chunks(&self, rec: &Recorder<'_>) -> Result<Chunks> {
        Chunks::new(rec.gpu(), "input", self.job.length.capacity(), &[self.job.from.keys.untyped()])
    }

    /// Itself, or if it is of rows that are larger than a binding, a query for each range of them.
    pub fn pieces(self, rec: &Recorder<'_>) -> Result<Vec<Self>> {
        let Some(pieces) = self.layout.pieces(self.chunks(rec)?) else { return Ok(vec![self]) };
        let of_piece = |piece: Piece| {
            let (job, own) = (self.job.reading(piece.keys())?, piece.places(self.stride()));
            let job = Job { to: job.to.within(own.clone())?, ..job };
            job.check_rows_fit(rec.gpu())?;
            let places = match self.places {
                Places::First { k, indices } => Places::First { k, indices: indices.slice(own)? },
                ranks => ranks,
            };
            Ok(Self { job, layout: piece.layout(), places })
        };
        pieces.map(of_piece).collect()
    }

    /// Records one dispatch of `job`, which is the query's own or a part of that.
    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        (job, kernel): (Job<'_, K, ()>, &Kernel),
        bindings: Bindings<'_>,
        grid: Grid<'_>,
    ) -> Result<()> {
        let (bindings, parts) = match self.places {
            Places::First { k, indices } => (bindings.bind("k", k).bind("indices", indices), 0),
            Places::Ranks { ranks, parts } => (bindings.bind("ranks", ranks), parts),
        };
        let params = PlaceParams { stride: self.stride() as u32, parts };
        job.record(
            rec,
            kernel,
            &bindings.bind("place_params", Argument::checked_params(&params)),
            grid,
        )
    }

    /// Whether the host knows that every place will be filled.
    fn fills_every_place(&self) -> bool {
        let Places::First { k, .. } = self.places else { return false };
        let is_on_host = k.count().is_none() && self.job.length.count().is_none();
        is_on_host && self.layout.width().is_some_and(|width| width >= self.stride())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Selector {
    planner: Planner,
    clear: Iota,
    select_alone: Kernel,
    count_byte: Kernel,
    /// Only for the first k.
    tally_blocks: Option<Kernel>,
    write_blocks: Kernel,
    pad_places: Deferred<Kernel>,
    select_in_batches: Deferred<Kernel>,
    pub sizes: Sizes,
}

impl Selector {
    pub fn new(kernels: &KernelCache, key: KeyType, wanted: Wanted) -> Result<Self> {
        let top_k::Selection { long, short, block, .. } =
            top_k::selection(kernels.tuning(), key, wanted);
        let tally = (wanted == Wanted::First).then(|| compile(kernels, &long, "tally_blocks"));
        let [select_alone, count_byte, write_blocks] =
            compile_each(kernels, &long, ["select_alone", "count_byte", "write_blocks"])?;
        Ok(Self {
            planner: Planner::new(kernels)?,
            clear: Iota::new(kernels)?,
            select_alone,
            count_byte,
            tally_blocks: tally.transpose()?,
            write_blocks,
            pad_places: Deferred::entry(kernels, &long, "pad_places"),
            select_in_batches: Deferred::entry(kernels, &short, "select_in_batches"),
            sizes: Sizes { tile: short.shape.tile(), block },
        })
    }

    /// Segments of up to `tile` keys are sorted. The first k of any longer one keep the order of their indices.
    pub fn record<K: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        query: Query<'_, K>,
        tile: u32,
    ) -> Result<()> {
        let (job, chunks) = (query.job, query.chunks(rec)?);
        // Of an input that is larger than a binding, kernels that read none of it still get only a chunk.
        let first_chunk = job.reading(chunks.range(0))?;
        if !query.fills_every_place() {
            let (kernel, places) = (self.pad_places.get()?, Grid::over(job.to.keys.capacity()));
            query.record(rec, (first_chunk, kernel), Bindings::new(), places)?;
        }
        let fewest = job.length.capacity().div_ceil(MOST_BLOCKS) as u32;
        let sizes = match chunks.count() {
            1 => Sizes { tile, block: self.sizes.block.max(fewest) },
            _ => Sizes { tile: 0, block: self.sizes.block.max(fewest).min(chunks.size() as u32) },
        };
        let mut parts = Vec::new();
        for range in chunks.ranges() {
            let chunk = job.reading(range)?;
            parts.push((chunk, self.planner.record(rec, query.layout, chunk.length, sizes)?));
        }
        if let Some((batches, bindings)) = parts[0].1.batches()? {
            let grid = Grid::tiled(batches, Tiling::of(1));
            query.record(rec, (job, self.select_in_batches.get()?), bindings, grid)?;
        }
        let ranks = if self.tally_blocks.is_some() { 1 } else { query.stride() as u32 };
        (0..ranks).try_for_each(|place| self.record_long(rec, query, &parts, (place, sizes.block)))
    }

    /// Selects from the blocks of each chunk, for the first k or for one `place`.
    fn record_long<K: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        query: Query<'_, K>,
        chunks: &[(Job<'_, K, ()>, Parts<'_>)],
        (place, block): (u32, u32),
    ) -> Result<()> {
        let (len, block, bytes) = (query.job.length.capacity(), block as usize, size_of::<K>());
        let mut blocks = Vec::new();
        for (job, parts) in chunks {
            blocks.extend(parts.blocks()?.map(|(count, bindings)| (*job, count, bindings)));
        }
        let (may_be_alone, histograms) = match query.layout.width() {
            _ if blocks.is_empty() => return Ok(()),
            Some(width) if width <= block => (true, 0),
            Some(_) => (false, query.layout.segments()),
            None => (true, len.saturating_sub(1) / block),
        };
        let histograms = rec.scratch::<u32>(histograms * bytes * DIGITS as usize)?;
        let tallies = blocks.iter().map(|(_, count, _)| count.capacity()).sum::<usize>();
        let tallies = self.tally_blocks.as_ref().map(|_| rec.scratch::<[u32; 2]>(tallies));
        let tallies = tallies.transpose()?;

        let each_chunk = |rec: &mut Recorder<'_>, kernel, known_bytes: usize, chunks: usize| {
            let mut params =
                SelectParams { known_bytes: known_bytes as u32, place, earlier_blocks: 0 };
            for (job, count, bindings) in blocks.iter().take(chunks) {
                let bindings = (bindings.clone().bind("histograms", &histograms))
                    .bind("whole", query.job.length)
                    .bind("select_params", Argument::checked_params(&params));
                let bindings = tallies.iter().fold(bindings, |all, it| all.bind("tallies", it));
                query.record(rec, (*job, kernel), bindings, Grid::tiled(*count, Tiling::of(1)))?;
                params.earlier_blocks += count.capacity() as u32;
            }
            Ok(())
        };
        if may_be_alone {
            each_chunk(rec, &self.select_alone, 0, 1)?;
        }
        if histograms.as_slice().capacity() == 0 {
            return Ok(());
        }
        self.clear.clear(rec, histograms.as_slice())?;
        (0..bytes).try_for_each(|byte| each_chunk(rec, &self.count_byte, byte, blocks.len()))?;
        // A rank's key is the threshold itself, which the first block writes.
        let Some(tally_blocks) = &self.tally_blocks else {
            return each_chunk(rec, &self.write_blocks, bytes, 1);
        };
        each_chunk(rec, tally_blocks, bytes, blocks.len())?;
        each_chunk(rec, &self.write_blocks, bytes, blocks.len())
    }
}
