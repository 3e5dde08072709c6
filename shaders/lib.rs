#![doc = include_str!("README.md")]
// With no naga there is no linker, to read what a program holds.
#![cfg_attr(not(any(feature = "naga31", feature = "naga30")), allow(dead_code, unused_imports))]

mod code_path;
mod fragment;
#[doc(hidden)]
#[path = "lib/mod.rs"]
pub mod library;
#[cfg(any(feature = "naga31", feature = "naga30"))]
#[doc(hidden)]
pub mod link;
mod package;
mod program;
mod syntax;
mod tuning;
mod workgroup;

#[cfg(feature = "naga30")]
use naga30 as naga;
#[cfg(all(feature = "naga31", not(feature = "naga30")))]
use naga31 as naga;

pub use code_path::CodePath;
pub use fragment::Fragment;
pub use program::Program;

/// What a primitive's shaders are put together from.
pub mod authoring {
    pub use crate::library::element::{ElementType, LARGEST_ELEMENT, ScalarType};
    pub use crate::library::operation::{Arithmetic, Operation};
    pub use crate::package::Package;
    pub use crate::program::Unrolling;
    pub use crate::tuning::{DeviceClass, Knob, Tuning};
    pub use crate::workgroup::Workgroup;
}
