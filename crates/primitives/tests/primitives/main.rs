//! Every primitive against a sequential reference, on both code paths.

#[path = "../../../core/tests/support/device.rs"]
mod device;
mod keys;
mod small_bindings;
mod support;

mod by_key;
mod chaining;
mod columns;
mod compact;
mod deferred;
mod destroyed;
mod elements;
mod elementwise;
mod expand;
mod filters;
mod floats;
mod folds;
mod half_floats;
mod histogram;
mod indirect;
mod into_bins;
mod large;
mod large_segments;
mod large_sorts;
mod low_limits;
mod merge;
mod merge_sort;
mod monotonic;
mod names;
mod narrow;
mod recording;
mod refusals;
mod scan;
mod search;
mod segmented;
mod segmented_sort;
mod several;
mod sort;
mod sort_by;
mod tables;
mod top_k;
mod transform;
mod unstored;
mod user_wgsl;
mod wide_integers;
