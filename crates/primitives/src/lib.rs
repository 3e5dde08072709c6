#![doc = include_str!("../README.md")]
// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]
#![warn(clippy::missing_errors_doc)]

mod binning;
mod by_key;
mod columns;
mod compact;
mod expand;
mod fill;
mod flags;
mod fold;
mod gather;
mod indirect;
mod input;
mod iota;
mod keep;
mod map;
mod merge;
mod partition;
mod plumbing;
mod reduce;
mod run_length;
mod scan;
mod search;
mod segmented;
mod sort;
mod sort_by;
mod table_moves;
mod top_k;
mod transform;

pub use lanework_kernel::*;
#[doc(no_inline)]
pub use lanework_kernel::{bytemuck, wgpu};
#[cfg(feature = "profiler")]
pub use lanework_profiler::{
    PendingProfile, Profile, Profiler, Scope, Span, Statistics, Summary, write_chrome_trace,
};

pub use binning::{BinKey, Bins, Edges, Histogram, ReduceIntoBins};
pub use by_key::{ReduceByKey, ScanByKey};
pub use columns::{ColumnReduce, ColumnScan, Matrix};
pub use compact::Compact;
pub use expand::{Expand, Expanded};
pub use fill::Fill;
pub use fold::Fold;
pub use gather::{Gather, Scatter};
pub use indirect::{IndirectArguments, Launch};
pub use input::Input;
pub use iota::Iota;
pub use keep::Keep;
pub use map::{Map, Widen};
pub use merge::{Merge, MergeOptions};
pub use partition::Partition;
pub use reduce::Reduce;
pub use run_length::RunLength;
pub use scan::{Prefix, Scan, ScanOptions};
pub use search::{Search, SearchOptions};
pub use segmented::{SegmentOffsets, SegmentedReduce, SegmentedScan, Segments};
pub use sort::{MergeSort, RadixKey, SegmentedSort, Sort, SortKey, SortOptions};
pub use sort_by::{By, SortBy, Sorted};
pub use table_moves::{CompactColumns, GatherColumns, ScatterColumns};
pub use top_k::{KthValue, Ranks, TopK, TopOptions};
pub use transform::{AdjacentDifference, Transform};
