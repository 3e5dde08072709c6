#![doc = include_str!("../README.md")]
// wgpu's handles are not `Send` in a browser.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]
#![warn(clippy::missing_errors_doc)]

#[cfg(not(target_family = "wasm"))]
mod late;
mod pending;
mod pool;
mod profile;
mod profiler;
#[cfg(feature = "puffin")]
mod puffin_feed;
mod queries;
mod report;
mod scope;
mod shared;
mod statistics;
#[cfg(any(feature = "puffin", feature = "tracy"))]
mod timeline;
mod trace;
#[cfg(feature = "tracy")]
mod tracy_feed;
mod watcher;

pub use lanework_core::*;
#[doc(no_inline)]
pub use lanework_core::{bytemuck, wgpu};

pub use pending::PendingProfile;
pub use profile::{Profile, Span};
pub use profiler::Profiler;
#[cfg(feature = "puffin")]
pub use puffin_feed::PuffinFeed;
pub use scope::Scope;
pub use statistics::{Statistics, Summary};
pub use trace::write_chrome_trace;
#[cfg(feature = "tracy")]
pub use tracy_feed::TracyFeed;
