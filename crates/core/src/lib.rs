#![doc = include_str!("../README.md")]
// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]
#![warn(clippy::missing_errors_doc)]

#[cfg(all(feature = "wgpu31-bare", feature = "wgpu30-bare"))]
compile_error!(
    r#"lanework needs exactly one wgpu version, and both are on. For wgpu 30, write on every lanework dependency: default-features = false, features = ["wgpu30"]"#
);
#[cfg(not(any(feature = "wgpu31-bare", feature = "wgpu30-bare")))]
compile_error!(
    r#"lanework needs a wgpu version. Write on your lanework dependency: features = ["wgpu31"] (or "wgpu30")"#
);

mod adapter;
// A browser stages queue writes for itself.
#[cfg(not(target_family = "wasm"))]
mod backlog;
mod buffer;
mod constants;
mod custom_error;
mod device;
mod dispatch;
// A browser cannot block.
#[cfg(not(target_family = "wasm"))]
mod download;
mod error;
mod gpu;
mod health;
#[cfg(feature = "image")]
mod images;
mod index;
#[doc(hidden)]
pub mod internal;
mod lease;
mod length;
mod mapping;
mod observer;
mod one_value;
mod poller;
mod readback;
mod recorder;
mod resolutions;
mod scaling;
mod scratch;
mod slice;
mod staging;
mod submit;
mod texture;
mod untyped;
mod upload;
mod usable;
mod version;

pub use bytemuck;
#[cfg(feature = "image")]
pub use image;
#[cfg(all(feature = "wgpu30-bare", not(feature = "wgpu31-bare")))]
pub use wgpu30 as wgpu;
#[cfg(feature = "wgpu31-bare")]
pub use wgpu31 as wgpu;

pub use adapter::GpuBuilder;
pub use buffer::{Buffer, BufferBuilder};
pub use custom_error::CustomError;
pub use error::{Error, ReadError, Result};
pub use gpu::Gpu;
#[cfg(feature = "image")]
pub use images::TexturePixel;
pub use index::Index;
pub use lease::Lease;
pub use length::Length;
pub use observer::{Observer, Timestamps};
pub use one_value::OneValue;
pub use readback::Readback;
pub use recorder::Recorder;
pub use scratch::ScratchStats;
pub use slice::Slice;

/// For writing primitives and observers. `lanework-kernel` has more of this module.
pub mod authoring {
    pub use crate::observer::{DebugGroups, Observation};
    pub use crate::untyped::UntypedSlice;
}
