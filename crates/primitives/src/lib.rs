#![doc = include_str!("../README.md")]
// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

mod bins;
mod by_key;
mod compact;
mod fill;
mod fold;
mod gather;
mod histogram;
mod input;
mod iota;
mod keep;
mod map;
mod partition;
mod plumbing;
mod reduce;
mod run_length;
mod scan;
mod segmented;
mod sort;
mod sort_by;
mod top_k;

pub use lanework_kernel::*;
#[doc(no_inline)]
pub use lanework_kernel::{bytemuck, wgpu};
#[cfg(feature = "profiler")]
pub use lanework_profiler::{
    PendingProfile, Profile, Profiler, Scope, Span, Statistics, Summary, write_chrome_trace,
};

pub use bins::{BinKey, Bins};
pub use by_key::{ReduceByKey, ScanByKey};
pub use compact::Compact;
pub use fill::Fill;
pub use fold::Fold;
pub use gather::{Gather, Scatter};
pub use histogram::Histogram;
pub use input::Input;
pub use iota::Iota;
pub use keep::Keep;
pub use map::{Map, Widen};
pub use partition::Partition;
pub use reduce::Reduce;
pub use run_length::RunLength;
pub use scan::{Prefix, Scan, ScanOptions};
pub use segmented::{SegmentedReduce, SegmentedScan, Segments};
pub use sort::{MergeSort, RadixKey, SegmentedSort, Sort, SortKey, SortOptions};
pub use sort_by::{By, SortBy, Sorted};
pub use top_k::{KthValue, Ranks, TopK, TopOptions};
