#![doc = include_str!("../README.md")]

mod diagnostics;
mod elements;
mod plugin;
mod reads;

pub use diagnostics::LaneworkDiagnosticsPlugin;
pub use elements::Elements;
pub use lanework::*;
pub use plugin::{Lanework, LaneworkPlugin, LaneworkStartup};
pub use reads::ReadComplete;

/// lanework's own prelude, and the plugin's names. None of them is in Bevy's prelude.
pub mod prelude {
    pub use lanework::prelude::*;

    pub use crate::{
        Elements, Lanework, LaneworkDiagnosticsPlugin, LaneworkPlugin, LaneworkStartup,
        ReadComplete,
    };
}
