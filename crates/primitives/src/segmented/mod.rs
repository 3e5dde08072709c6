//! Scan and reduce over segments that are given by offsets or by a width.

mod offsets;
mod picker;
mod reduce;
mod scan;
mod scanner;
mod segments;

pub use offsets::SegmentOffsets;
pub use reduce::SegmentedReduce;
pub use scan::SegmentedScan;
pub(crate) use segments::CutParams;
pub use segments::Segments;
