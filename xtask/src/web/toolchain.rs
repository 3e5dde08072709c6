//! A Rust toolchain that can build for the web.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{self, Run, command};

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
        if has_wasm(command("rustc", "")) {
            return Ok(Self { path: None });
        }
        if !has_wasm(command(prefix.join("bin/rustc"), "")) {
            if command("rustup", "target add").arg(WASM).run().is_ok()
                && has_wasm(command("rustc", ""))
            {
                return Ok(Self { path: None });
            }
            install_from_conda(&prefix)?;
        }
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = [prefix.join("bin")].into_iter().chain(std::env::split_paths(&inherited));
        Ok(Self { path: Some(std::env::join_paths(folders)?) })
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

fn has_wasm(mut rustc: Command) -> bool {
    let libraries = rustc.args(["--print", "target-libdir", "--target", WASM]).read();
    libraries.is_ok_and(|folder| Path::new(folder.trim()).is_dir())
}

fn install_from_conda(prefix: &Path) -> Result<()> {
    ensure!(
        command("micromamba", "--version").output().is_ok(),
        "this needs Rust's {WASM} target, and neither rustup nor micromamba could install it"
    );
    eprintln!("Installing Rust {CONDA_RUST} with the wasm target in {}", prefix.display());
    let packages = format!("rust={CONDA_RUST} rust-std-{WASM}={CONDA_RUST}");
    let create = format!("create --quiet --yes --channel conda-forge {packages} --prefix");
    command("micromamba", &create).arg(prefix).run()
}
