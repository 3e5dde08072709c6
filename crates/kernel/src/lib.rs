//! WGSL compute kernels on wgpu: linking, checked bindings, dispatch and a pipeline cache.
//!
//! ```
//! use lanework_kernel::{Gpu, Grid, KernelCache};
//!
//! const DOUBLE: &str = "
//!     @group(0) @binding(0) var<storage, read_write> data: array<u32>;
//!
//!     @compute @workgroup_size(64)
//!     fn main(at: Invocation) {
//!         let i = thread_index(at);
//!         if i < data_len() { data[data_start() + i] *= 2u; }
//!     }";
//!
//! let gpu = Gpu::new_blocking()?;
//! let double = KernelCache::new(&gpu).kernel(DOUBLE, "main")?;
//! let data = gpu.upload(&[1u32, 2, 3])?;
//! let tail = data.slice(1..)?;
//! gpu.run(|rec| double.record(rec, (tail,), Grid::over(tail)))?;
//! assert_eq!(gpu.read(&data)?.wait()?, [1, 4, 6]);
//! # Ok::<(), lanework_kernel::Error>(())
//! ```
//!
//! # What the linker supplies
//!
//! A program gets each of these by using it without declaring it.
//!
//! | WGSL | Meaning |
//! |---|---|
//! | `x_start()` | Where the slice bound to the variable `x` begins in it |
//! | `x_len()` | That slice's length, on the host or the GPU. With no variable `x`, a [`Length`] bound as `x` |
//! | `grid_len()` | The length that the [`Grid`] is over |
//! | `params()`, `blur_params()` | The call's `struct Params` or `struct BlurParams`, from immediates or a uniform |
//! | `thread_index(at: Invocation)` | The thread's index in a grid of any size |
//! | `workgroup_index(group: Workgroup)` | The workgroup's index in a grid of any size |
//!
//! Bindings 998 and 999 of group 0, and names that begin with `lanework_`, are reserved.

// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

mod bindings;
mod buffer_slot;
mod cache;
mod call;
mod device_tuning;
#[cfg(not(target_family = "wasm"))]
mod disk;
mod element;
mod entry;
mod grid;
mod interface;
mod kernel;
mod module;
mod operator;
mod texture_slot;

pub use half::f16;
pub use lanework_core::*;
pub use lanework_shaders::{CodePath, Fragment, Program, Tuning};

pub use bindings::{Argument, Bindings};
pub use cache::{CacheStats, KernelCache};
pub use element::{Element, Indexed, Integer, Number, Scalar, WgslType};
pub use entry::Entry;
pub use grid::{Grid, Tiling};
pub use kernel::Kernel;
pub use operator::Operator;

/// A [`Fragment`] of a `.wgsl` file, found as [`include_str!`] would find it.
#[macro_export]
macro_rules! include_fragment {
    ($path:literal) => {
        $crate::Fragment::new($path, include_str!($path))
    };
}

fn binding_error(variable: &str, reason: impl Into<String>) -> Error {
    Error::Binding { variable: variable.to_owned(), reason: reason.into() }
}
