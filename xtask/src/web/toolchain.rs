//! A Rust toolchain that can build for the web.

use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;

use crate::install;
use crate::shell::{self, command};

pub const WASM: &str = "wasm32-unknown-unknown";

/// conda-forge does not package the wasm target for every release.
const CONDA_RUST: &str = "1.96.0";

pub struct Toolchain {
    /// A `PATH` that leads to a toolchain of our own, if the user's has no wasm target.
    path: Option<OsString>,
}

impl Toolchain {
    /// The user's toolchain if it has the wasm target or rustup can add it, and otherwise
    /// conda-forge's, installed in the build folder.
    pub fn find() -> Result<Self> {
        let prefix = super::build_dir().join("toolchain");
        if install::has_target(command("rustc", ""), WASM) {
            return Ok(Self { path: None });
        }
        if !install::has_target(command(prefix.join("bin/rustc"), ""), WASM) {
            if install::rust_target(WASM) {
                return Ok(Self { path: None });
            }
            let packages = format!("rust={CONDA_RUST} rust-std-{WASM}={CONDA_RUST}");
            install::from_conda(&packages, &prefix, &format!("Rust's {WASM} target"))?;
        }
        Ok(Self { path: Some(shell::path_with(prefix.join("bin"))?) })
    }

    /// Cargo, in the `web` workspace.
    pub fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = command("cargo", arguments);
        cargo.current_dir(shell::root().join("web")).env("CARGO_TARGET_DIR", super::build_dir());
        if let Some(path) = &self.path {
            cargo.env("PATH", path).env_remove("CARGO");
        }
        cargo
    }
}
