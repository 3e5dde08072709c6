//! Every primitive against a sequential reference, on both code paths.

#[path = "../../../core/tests/support/device.rs"]
mod device;
mod support;

mod by_key;
mod compact;
mod elements;
mod elementwise;
mod floats;
mod folds;
mod histogram;
mod large;
mod recording;
mod refusals;
mod scan;
mod segmented;
mod sort;
mod user_wgsl;
