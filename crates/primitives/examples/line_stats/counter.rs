//! Measures lines on the GPU, one piece of the file at a time.
//!
//! ```text
//! text        a  b  CR LF LF c  LF
//! classify    1  1  0  R  R  1  R     a step for each byte, where R restarts the count
//! scan        0  1  2  2  0  0  1     each byte's column
//! compact              2  0     1     the columns of the line ends, which are the lines' lengths
//! reduce      3 lines, 2 non-empty, longest 2
//! ```

use lanework_primitives::{
    Argument, Buffer, Compact, Error, Gpu, Grid, Input, Keep, Kernel, KernelCache, Map, Operator,
    Profiler, Reduce, Result, Scan, ScanOptions, include_fragment,
};

use crate::stats::Stats;

/// The bits of a column that are not `RESTART`. Columns stop growing here.
const MOST: u32 = u32::MAX >> 1;

/// A sum that starts again at each `RESTART`. It is associative, but does not commute.
const ADVANCE: &str = "
    const RESTART = 1u << 31u;
    const MOST = RESTART - 1u;

    fn identity() -> u32 { return 0u; }

    fn combine(a: u32, b: u32) -> u32 {
        if b >= RESTART { return b; }
        return (a & RESTART) | min((a & MOST) + b, MOST);
    }";

/// The [`Stats`] of one line, as a vector.
const MEASURE: &str = "
    fn map(column: u32, index: u32) -> vec4u {
        let len = extractBits(column, 0u, 31u);
        return vec4(1u, u32(len > 0u), len, 0u);
    }";

/// [`Stats::add`] on those vectors.
const ADD: &str = "
    fn identity() -> vec4u { return vec4u(); }
    fn combine(a: vec4u, b: vec4u) -> vec4u { return vec4(a.xy + b.xy, max(a.zw, b.zw)); }";

pub struct Counter {
    gpu: Gpu,
    classify: Kernel,
    find_columns: Scan<u32>,
    keep_line_ends: Compact<u32>,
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
            find_columns: Scan::new(kernels, Operator::wgsl(ADVANCE))?,
            keep_line_ends: Compact::new(kernels, Keep::flagged())?,
            summarize: Reduce::new(kernels, summary)?,
            column: gpu.zeroed(1)?,
            stats: Stats::default(),
        })
    }

    /// `next_byte` tells whether a CR at the end of `piece` begins a CRLF.
    pub fn feed(&mut self, piece: &[u8], next_byte: Option<u8>, profiler: &Profiler) -> Result<()> {
        let (text, len) = (self.gpu.upload(piece)?, piece.len());
        let next_byte = next_byte.map_or(0, u32::from);
        let summary = self.gpu.run(|rec| {
            rec.set_observer(profiler);
            let (steps, line_ends) = (rec.scratch::<u32>(len)?, rec.scratch::<u32>(len)?);
            let (lengths, count, summary) = (rec.scratch(len)?, rec.scratch(1)?, rec.scratch(1)?);

            let words = text.as_slice().cast::<u32>()?;
            let bindings = (words, &steps, &line_ends, Argument::params(&next_byte));
            self.classify.record(rec, bindings, Grid::over(len))?;

            let carried = ScanOptions::exclusive().initial_from(&self.column).total(&self.column);
            let columns = self.find_columns.record(rec, &steps, &steps, carried)?;

            // How many lengths there are stays on the GPU.
            let columns = Input::new(columns).flags(&line_ends);
            let lengths = self.keep_line_ends.record(rec, columns, &lengths, &count)?;
            self.summarize.record(rec, lengths, &summary)?;
            rec.read(&summary)
        })?;

        let [lines, non_empty, longest, _] = summary.wait()?[0].map(u64::from);
        self.stats.add(Stats { lines, non_empty, longest });
        Ok(())
    }

    pub fn finish(self) -> Result<Stats> {
        let tail = self.gpu.read(&self.column)?.wait()?[0] & MOST;
        let stats = self.stats.with_tail(tail.into());
        if stats.longest == u64::from(MOST) {
            let reason = format!("it has a line of {MOST} bytes or more, too long to measure");
            return Err(Error::invalid("FILE", reason));
        }
        Ok(stats)
    }
}
