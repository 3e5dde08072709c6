//! The WGSL library behind lanework, its linker and its table of variants.
//!
//! This crate does not depend on wgpu, so `cargo xtask validate-shaders` can link exactly what the
//! run time links. It is an implementation detail: depend on `lanework-kernel` or
//! `lanework-primitives`, which re-export what users need.

mod library;
pub mod link;
pub mod operation;
mod tuning;
pub mod types;
pub mod variants;

pub use link::{Fragment, Program};
pub use tuning::{CodePath, DeviceClass, Tuning};
