#![cfg_attr(feature = "primitives", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "primitives"), doc = "Compute layers for wgpu. Each feature adds one.")]
#![warn(clippy::missing_errors_doc)]

// A browser cannot block.
#[cfg(all(feature = "primitives", not(target_family = "wasm")))]
mod compute;

#[cfg(not(feature = "kernel"))]
pub use lanework_core::*;
#[cfg(feature = "fft")]
pub use lanework_fft::{Complex, Fft, Plan, Real, Signals, num_complex, quick_length};
#[cfg(all(feature = "kernel", not(feature = "primitives")))]
pub use lanework_kernel::*;
#[cfg(feature = "primitives")]
pub use lanework_primitives::*;
#[cfg(feature = "puffin")]
pub use lanework_profiler::PuffinFeed;
#[cfg(feature = "tracy")]
pub use lanework_profiler::TracyFeed;
#[cfg(feature = "profiler")]
pub use lanework_profiler::{
    PendingProfile, Profile, Profiler, Scope, Span, Statistics, Summary, write_chrome_trace,
};

#[cfg(all(feature = "primitives", not(target_family = "wasm")))]
pub use compute::{Compute, Data};

/// The names that most programs use. It leaves out `Result`, `Error`, `Buffer`, `Transform` and others that an engine's
/// prelude or your own code is likely to have.
pub mod prelude {
    #[cfg(all(feature = "primitives", not(target_family = "wasm")))]
    pub use crate::Compute;
    #[cfg(feature = "profiler")]
    pub use crate::Profiler;
    #[cfg(feature = "kernel")]
    pub use crate::{Bindings, Element, Kernel, KernelCache, Operator, Parameters, table};
    #[cfg(feature = "primitives")]
    pub use crate::{
        Bins, By, Compact, Expand, Fold, Gather, Histogram, IndirectArguments, Input, Keep, Launch,
        Map, Prefix, Reduce, ReduceByKey, ReduceIntoBins, Scan, ScanOptions, Scatter, Search,
        SearchOptions, SegmentOffsets, SegmentedReduce, SegmentedScan, Segments, Sort, SortBy,
        SortOptions, TopK, TopOptions,
    };
    #[cfg(feature = "fft")]
    pub use crate::{Complex, Fft, Plan, Signals};
    pub use crate::{Gpu, Recorder, Slice};
}
