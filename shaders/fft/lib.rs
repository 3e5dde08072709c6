#![doc = include_str!("README.md")]

mod butterfly;
pub mod chirp;
mod factors;
pub mod knobs;
mod problem;
mod program;
mod roots;
mod route;
mod schedule;
mod survey;
mod tile;

use lanework_shaders::authoring::Package;

pub use problem::{Direction, Fused, Problem};
pub use roots::Root;
pub use schedule::{Buffer, Placement, Schedule, Step};
pub use survey::survey;

/// The module that holds all of the user's WGSL for one transform, so that its pieces share names.
pub const USERS_MODULE: &str = "user";

/// The WGSL of the FFT.
pub static SHADERS: Package = lanework_shaders::include_package!("shaders/fft":
    "complex", "memory", "pass", "place", "plain", "reals", "roots", "stage", "tile",
    "links/caller", "links/chirp", "links/filter", "links/halves", "links/hermitian", "links/indices", "links/pairs",
    "links/scratch", "links/tangle",
);
