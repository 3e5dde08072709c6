#![doc = include_str!("../README.md")]
// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]
#![warn(clippy::missing_errors_doc)]

mod fft;
mod passes;
mod plan;
mod quick;
mod signals;
mod tables;

pub use lanework_kernel::*;
#[doc(no_inline)]
pub use lanework_kernel::{bytemuck, wgpu};
#[doc(no_inline)]
pub use num_complex::{self, Complex};

pub use fft::Fft;
pub use plan::{Plan, Real};
pub use quick::quick_length;
pub use signals::Signals;
