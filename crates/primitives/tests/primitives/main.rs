//! Every primitive against a sequential reference, on both code paths.

#[path = "../../../core/tests/support/device.rs"]
mod device;
mod keys;
mod support;

mod by_key;
mod chaining;
mod compact;
mod deferred;
mod destroyed;
mod elements;
mod elementwise;
mod floats;
mod folds;
mod half_floats;
mod histogram;
mod large;
mod large_sorts;
mod low_limits;
mod merge_sort;
mod monotonic;
mod names;
mod recording;
mod refusals;
mod scan;
mod segmented;
mod segmented_sort;
mod sort;
mod sort_by;
mod top_k;
mod user_wgsl;
mod wide_integers;
