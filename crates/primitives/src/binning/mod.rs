//! Counting and reducing by bin.

mod bins;
mod edges;
mod histogram;
mod into_bins;
mod methods;

pub use bins::{BinKey, Bins};
pub use edges::Edges;
pub use histogram::Histogram;
pub use into_bins::ReduceIntoBins;
