//! The table of variants: which fragments and constants make up each primitive's program.

mod census;
mod elementwise;
mod engine;
mod folds;
mod selections;
mod shape;
mod sort;
#[cfg(test)]
mod tests;

pub use census::{Sample, census};
pub use elementwise::{
    Binning, Route, bin_edges, half_copier, histogram, iota, local_bins, mark_segments, mover,
};
pub use engine::{SinglePass, Source};
pub use folds::{reduce, reduce_by_key, scan, scan_by_key, segmented_reduce, segmented_scan};
pub use selections::{Selection, compact, run_length};
pub use shape::Shape;
pub use sort::{DIGITS, long_sort, sort};

use crate::library::wgsl;
use crate::operation::Operator;
use crate::{Program, Tuning};

/// The largest element, in bytes.
pub const LARGEST_ELEMENT: u32 = 256;

/// A primitive's program, with what the host needs to size its grids and scratch.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The fragments.
    pub program: Program,
    /// How work is dealt to workgroups.
    pub shape: Shape,
    /// Set if the program has the entry point `single_pass`.
    pub single_pass: Option<SinglePass>,
    /// Whether it also binds its input as `quads`.
    pub has_quads: bool,
    /// If it binds `lanework_tallies`, the words of that for each chunk.
    pub relayed_words: Option<u32>,
}

impl Variant {
    fn new(program: Program, shape: Shape) -> Self {
        Self {
            program: program.with_all(shape.constants()),
            shape,
            single_pass: None,
            has_quads: false,
            relayed_words: None,
        }
    }
}

/// The kernel that copies a GPU length for another kernel to use.
pub fn resolve_length() -> Program {
    Program::new(wgsl!("dispatch/resolve_length"))
}

/// `workgroup_scan` and `workgroup_reduce` of `operator` over `threads` threads, for users' kernels.
pub fn collectives(tuning: &Tuning, operator: &Operator, threads: u32) -> Program {
    let shape = Shape::single(threads, 1).carrying(tuning, operator.tally().words());
    operator
        .program()
        .with(wgsl!("collectives/plain"))
        .with(wgsl!("collectives/for_users"))
        .with_all(shape.collectives())
        .with_constant("THREADS", threads)
}
