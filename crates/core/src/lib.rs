//! A device, typed buffers, slices, readback and scratch memory for compute on [`wgpu`].
//!
//! ```
//! use lanework_core::Gpu;
//!
//! let gpu = Gpu::new_blocking()?;
//! let numbers = gpu.upload(&[1u32, 2, 3, 4])?;
//! assert_eq!(gpu.read(numbers.slice(1..3)?)?.wait()?, [2, 3]);
//! # Ok::<(), lanework_core::Error>(())
//! ```
//!
//! Work goes into your own command encoder through a [`Recorder`], which never submits and never
//! waits. Recordings are independent: encoders may be filled on several threads, submitted in any
//! order or dropped. A refused call returns an [`Error`] and leaves the encoder as it was.

// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

#[cfg(all(feature = "wgpu31", feature = "wgpu30"))]
compile_error!(
    r#"lanework needs exactly one wgpu version, and both are on. For wgpu 30, write on every lanework dependency: default-features = false, features = ["wgpu30"]"#
);
#[cfg(not(any(feature = "wgpu31", feature = "wgpu30")))]
compile_error!(
    r#"lanework needs a wgpu version. Write on your lanework dependency: features = ["wgpu31"] (or "wgpu30")"#
);

mod adapter;
mod buffer;
mod constants;
mod dispatch;
mod error;
mod gpu;
mod length;
mod observer;
mod poller;
mod readback;
mod recorder;
mod scratch;
mod slice;
mod staging;
mod untyped;
mod upload;
mod version;

pub use bytemuck;
#[cfg(all(feature = "wgpu30", not(feature = "wgpu31")))]
pub use wgpu30 as wgpu;
#[cfg(feature = "wgpu31")]
pub use wgpu31 as wgpu;

pub use adapter::GpuBuilder;
pub use buffer::{Buffer, BufferBuilder};
pub use dispatch::{Dispatch, Workgroups};
pub use error::{Error, ReadError, Result};
pub use gpu::Gpu;
pub use length::Length;
pub use observer::{DebugGroups, Observation, Observer, Timestamps};
pub use readback::Readback;
pub use recorder::Recorder;
pub use scratch::{Lease, ScratchPool, ScratchStats};
pub use slice::Slice;
pub use untyped::UntypedSlice;
pub use version::WGPU_VERSION;

/// Locks a mutex whose data stays consistent even if a holder panicked.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
