#![doc = include_str!("../README.md")]
// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]
#![warn(clippy::missing_errors_doc)]

pub mod authoring;
mod bindings;
mod buffer_slot;
mod building;
mod cache;
mod call;
mod deep_stack;
mod device_tuning;
#[cfg(not(target_family = "wasm"))]
mod disk;
mod element;
mod entry;
mod grid;
mod interface;
mod kernel;
mod module;
mod once_map;
mod operator;
mod parameters;
mod pipeline;
mod side_by_side;
mod table;
mod texture_slot;
mod unfiltered;

pub use half::f16;
pub use lanework_core::*;
#[doc(no_inline)]
pub use lanework_core::{bytemuck, wgpu};
#[cfg(feature = "derive")]
pub use lanework_derive::{Element, Parameters};
#[doc(inline)]
pub use lanework_shaders::{CodePath, Fragment, Program};

pub use bindings::{Argument, Bindings};
pub use building::Building;
pub use cache::{CacheStats, KernelCache};
#[doc(hidden)]
pub use element::Fields;
#[doc(hidden)]
pub use element::Mirrored;
pub use element::{Element, Indexed, Integer, Moments, Number, Scalar, Texel, Totals, WgslType};
pub use entry::Entry;
pub use grid::{Grid, Tiling};
pub use kernel::Kernel;
pub use operator::Operator;
pub use parameters::Parameters;
#[doc(hidden)]
pub use table::ColumnElement;
pub use table::{Bitmap, Columns, Table};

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
