//! Measures lines on the GPU, one piece of the file at a time.
//!
//! Only the first kernel reads the text. The rest works on blocks of 32 bytes, drawn here with 4:
//!
//! ```text
//! text       a b \r \n   c d e f   g \n \n h
//! classify   0 0  0  1   0 0 0 0   0  1  1 0    the line ends
//!            1 1  0  0   1 1 1 1   1  0  0 1    the content
//! scan       0           0         4            the column that each block starts in
//! compact    0                     2            the blocks in which a line ends
//! reduce     3 lines, 2 non-empty, longest 5    from their lengths: 2, then 4 + 1 and 0
//! ```

use bytemuck::{Pod, Zeroable};
use lanework_primitives::{
    Argument, Buffer, Compact, Error, Gpu, Grid, Input, Keep, Kernel, KernelCache, Map, Operator,
    Profiler, Reduce, Result, Scan, ScanOptions, element, include_fragment,
};

use crate::stats::Stats;

/// A bit for each of 32 bytes. The CR of a CRLF is in neither mask.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Block {
    line_ends: u32,
    content: u32,
}
element!(Block { line_ends, content } = "struct Block { line_ends: u32, content: u32 }");

/// The bits of a column that are not `RESTART`. Columns stop growing here.
const MOST: u32 = u32::MAX >> 1;

/// How a block moves the column: on by its content, or back to what follows its last line end.
const STEP: &str = "
    fn map(block: Block, index: u32) -> u32 {
        if block.line_ends == 0u { return countOneBits(block.content); }
        return RESTART | countOneBits(block.content >> firstLeadingBit(block.line_ends));
    }";

/// A sum that starts again at each `RESTART`. It is associative, but does not commute.
const ADVANCE: &str = "
    const RESTART = 1u << 31u;
    const MOST = RESTART - 1u;

    fn identity() -> u32 { return 0u; }

    fn combine(a: u32, b: u32) -> u32 {
        if b >= RESTART { return b; }
        return (a & RESTART) | min((a & MOST) + b, MOST);
    }";

/// The [`Stats`] of the lines that end in one block, as a vector.
const MEASURE: &str = "
    @group(1) @binding(0) var<storage, read> blocks: array<Block>;
    @group(1) @binding(1) var<storage, read> columns: array<u32>;

    struct Block { line_ends: u32, content: u32 }

    fn map(block: u32, index: u32) -> vec4u {
        var rest = blocks[block];
        var column = extractBits(columns[block], 0u, 31u);
        var stats = identity();
        while rest.line_ends != 0u {
            let through_first_end = rest.line_ends ^ (rest.line_ends - 1u);
            let len = column + countOneBits(rest.content & through_first_end);
            stats = combine(stats, vec4(1u, u32(len > 0u), len, 0u));
            rest = Block(rest.line_ends & ~through_first_end, rest.content & ~through_first_end);
            column = 0u;
        }
        return stats;
    }";

/// [`Stats::add`] on those vectors.
const ADD: &str = "
    fn identity() -> vec4u { return vec4u(); }
    fn combine(a: vec4u, b: vec4u) -> vec4u { return vec4(a.xy + b.xy, max(a.zw, b.zw)); }";

pub struct Counter {
    gpu: Gpu,
    classify: Kernel,
    find_columns: Scan<Block, u32>,
    find_line_ends: Compact<Block, u32>,
    summarize: Reduce<u32, [u32; 4]>,
    /// The column that the last piece ended in, and the next one starts in.
    column: Buffer<u32>,
    stats: Stats,
}

impl Counter {
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let gpu = kernels.gpu();
        let summary = Map::wgsl(MEASURE).then(Operator::wgsl(ADD).commutative());
        Ok(Self {
            gpu: gpu.clone(),
            classify: kernels.kernel(include_fragment!("classify.wgsl"), "classify")?,
            find_columns: Scan::new(kernels, Map::wgsl(STEP).then(Operator::wgsl(ADVANCE)))?,
            find_line_ends: Compact::indices(kernels, Keep::wgsl("item.line_ends != 0u"))?,
            summarize: Reduce::new(kernels, summary)?,
            column: gpu.zeroed(1)?,
            stats: Stats::default(),
        })
    }

    /// `next_byte` tells whether a CR at the end of `piece` begins a CRLF.
    pub fn feed(&mut self, piece: &[u8], next_byte: Option<u8>, profiler: &Profiler) -> Result<()> {
        if piece.is_empty() {
            return Ok(());
        }
        let (text, len) = (self.gpu.upload(piece)?, piece.len().div_ceil(32));
        let params = [piece.len() as u32, next_byte.map_or(0, u32::from)];
        let summary = self.gpu.run(|rec| {
            rec.set_observer(profiler);
            let (blocks, columns) = (rec.scratch::<Block>(len)?, rec.scratch(len)?);
            let (ending, count, summary) = (rec.scratch(len)?, rec.scratch(1)?, rec.scratch(1)?);

            let bindings = (text.as_slice().cast::<u32>()?, &blocks, Argument::params(&params));
            self.classify.record(rec, bindings, Grid::over(len))?;

            let carried = ScanOptions::exclusive().initial_from(&self.column).total(&self.column);
            self.find_columns.record(rec, &blocks, &columns, carried)?;

            // How many blocks end a line stays on the GPU.
            let ending = self.find_line_ends.record(rec, &blocks, &ending, &count)?;
            let lines = Input::new(ending).bind("blocks", &blocks).bind("columns", &columns);
            self.summarize.record(rec, lines, &summary)?;
            rec.read(&summary)
        })?;

        let [lines, non_empty, longest, _] = summary.one().wait()?.map(u64::from);
        self.stats.add(Stats { lines, non_empty, longest });
        Ok(())
    }

    pub fn finish(self) -> Result<Stats> {
        let tail = self.gpu.read(&self.column)?.one().wait()? & MOST;
        let stats = self.stats.with_tail(tail.into());
        if stats.longest >= u64::from(MOST) {
            let reason = format!("it has a line of {MOST} bytes or more, too long to measure");
            return Err(Error::invalid("FILE", reason));
        }
        Ok(stats)
    }
}
