#![doc = include_str!("README.md")]

mod code_path;
mod codec;
mod fragment;
mod library;
#[doc(hidden)]
pub mod link;
#[doc(hidden)]
pub mod operation;
mod program;
#[doc(hidden)]
pub mod tuning;
#[doc(hidden)]
pub mod types;
#[doc(hidden)]
pub mod variants;

pub use code_path::CodePath;
pub use fragment::Fragment;
pub use program::Program;
#[doc(hidden)]
pub use tuning::{DeviceClass, Tuning};
