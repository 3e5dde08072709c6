//! Scan and reduce over segments that are given by offsets or by a width.

mod reduce;
mod scan;
mod segments;

pub use reduce::SegmentedReduce;
pub use scan::SegmentedScan;
pub(crate) use segments::CutParams;
pub use segments::Segments;
