//! Scan, reduce, compaction, sort and their kin for wgpu, at memory speed.
//!
//! ```
//! use lanework_primitives::{Gpu, KernelCache, Operator, Reduce};
//!
//! let gpu = Gpu::new_blocking()?;
//! let sum = Reduce::new(&KernelCache::new(&gpu), Operator::sum())?;
//! let (values, total) = (gpu.upload(&[1.0f32, 2.0, 3.5])?, gpu.zeroed(1)?);
//! gpu.run(|rec| sum.record(rec, &values, &total))?;
//! assert_eq!(gpu.read(&total)?.wait()?, [6.5]);
//! # Ok::<(), lanework_primitives::Error>(())
//! ```
//!
//! Each primitive is one type. `new` compiles it, once. `record` adds it to a [`Recorder`], as often
//! as you like, and creates no pipeline, submits nothing and waits for nothing. All of them:
//!
//! - take slices at any offset, with a length on the host or the GPU, from 0;
//! - use an output's capacity, whatever its GPU length, and touch no byte outside it;
//! - give the same bits on every run of the same call;
//! - check first, so that a refused call leaves the encoder as it was.
//!
//! This crate re-exports the layers below it.

// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

mod by_key;
mod compact;
mod fill;
mod gather;
mod histogram;
mod input;
mod keep;
mod map;
mod plumbing;
mod reduce;
mod run_length;
mod scan;
mod segmented;
mod sort;

pub use lanework_kernel::*;
#[cfg(feature = "profiler")]
pub use lanework_profiler::{
    PendingProfile, Profile, Profiler, Scope, Span, Statistics, Summary, write_chrome_trace,
};

pub use by_key::{ReduceByKey, ScanByKey};
pub use compact::{Compact, Partition};
pub use fill::{Fill, Iota};
pub use gather::{Gather, Scatter};
pub use histogram::{BinKey, Bins, Histogram};
pub use input::Input;
pub use keep::Keep;
pub use map::{Fold, Map, Widen};
pub use reduce::Reduce;
pub use run_length::RunLength;
pub use scan::{Prefix, Scan, ScanOptions};
pub use segmented::{SegmentedReduce, SegmentedScan, Segments};
pub use sort::{Sort, SortKey, SortOptions};

/// Runs the Rust in the manual as tests.
#[cfg(all(doctest, feature = "profiler"))]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/primitives.md")]
#[doc = include_str!("../../../docs/kernels.md")]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
