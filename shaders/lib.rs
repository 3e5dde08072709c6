#![doc = include_str!("README.md")]

mod codec;
mod library;
#[doc(hidden)]
pub mod link;
#[doc(hidden)]
pub mod operation;
#[doc(hidden)]
pub mod tuning;
#[doc(hidden)]
pub mod types;
#[doc(hidden)]
pub mod variants;

#[doc(inline)]
pub use link::{Fragment, Program};
#[doc(inline)]
pub use tuning::CodePath;
#[doc(hidden)]
pub use tuning::{DeviceClass, Tuning};
