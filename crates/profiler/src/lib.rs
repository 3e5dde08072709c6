//! GPU timestamp profiling for wgpu: nested scopes, statistics and Chrome traces.
//!
//! ```
//! use lanework_profiler::{Gpu, Profiler, wgpu};
//!
//! let gpu = Gpu::new_blocking()?;
//! // On a device with no timestamps, carry on unprofiled.
//! let profiler = Profiler::new(&gpu).unwrap_or_default();
//!
//! gpu.run(|rec| {
//!     rec.set_observer(&profiler);
//!     let _scope = profiler.scope("physics");
//!     // Kernels and primitives are timed with no more ado. A pass of your own asks:
//!     let timestamps = rec.timestamps("integrate");
//!     let pass = wgpu::ComputePassDescriptor { label: None, timestamp_writes: timestamps.compute() };
//!     rec.encoder().begin_compute_pass(&pass);
//!     Ok(())
//! })?;
//! println!("{}", profiler.end_frame().wait()?);
//! # Ok::<(), lanework_profiler::Error>(())
//! ```

// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

mod pending;
mod profile;
mod profiler;
mod queries;
mod report;
mod statistics;
mod trace;
mod watcher;

pub use lanework_core::*;

pub use pending::PendingProfile;
pub use profile::{Profile, Span};
pub use profiler::{Profiler, Scope};
pub use statistics::{Statistics, Summary};
pub use trace::write_chrome_trace;

fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
