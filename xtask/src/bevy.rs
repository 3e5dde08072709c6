//! Builds, lints, tests and runs the Bevy plugin, which needs a newer Rust than the workspace does.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::shell::{self, Run, command};
use crate::{install, watchdog};

pub const MANIFEST: &str = "integrations/bevy/Cargo.toml";

/// Bevy needs Rust 1 point this.
const RUST: u32 = 97;

pub fn run() -> Result<()> {
    install::adapter()?;
    let target = shell::target_dir().join("bevy");
    let path = shell::path_with(toolchain(&target.join("toolchain"))?.join("bin"))?;
    // A nightly of that Rust builds it too, though its version counts as earlier.
    let cargo = |task: &str| {
        let mut cargo = command(
            "cargo",
            &format!("{task} --locked --ignore-rust-version --manifest-path {MANIFEST}"),
        );
        cargo
            .env("PATH", &path)
            .env("CARGO_TARGET_DIR", &target)
            .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");
        cargo.env_remove("CARGO").env_remove("RUSTUP_TOOLCHAIN").env_remove("LD_LIBRARY_PATH");
        cargo
    };
    shell::build_strictly(&mut cargo("build --all-targets"))?;
    cargo("test").run()?;
    // Debian 12's validation layer would report the debug information in every shader, Bevy's too.
    watchdog::watch(
        command(target.join("debug/examples/cull"), "").env("WGPU_DEBUG", "0"),
        watchdog::echo,
    )?
    .outcome
}

/// The folder of one that is new enough: the user's, another of rustup's, or one that is installed now.
fn toolchain(own: &Path) -> Result<PathBuf> {
    let is_new_enough = |folder: &PathBuf| {
        let version = command(folder.join("bin/rustc"), "--version").read().unwrap_or_default();
        version.split('.').nth(1).and_then(|minor| minor.parse().ok()) >= Some(RUST)
    };
    let find = || {
        let others = command("rustup", "toolchain list --verbose").read().unwrap_or_default();
        let others = others.lines().filter_map(|line| line.split_whitespace().last());
        let users = command("rustc", "--print sysroot").read().unwrap_or_default();
        [users.trim()]
            .into_iter()
            .chain(others)
            .map(PathBuf::from)
            .chain([own.into()])
            .find(is_new_enough)
    };
    let by_rustup = || {
        command(
            "rustup",
            &format!("toolchain install 1.{RUST} --profile minimal --component clippy"),
        )
        .run()
        .ok()?;
        find()
    };
    match find().or_else(by_rustup) {
        Some(found) => Ok(found),
        None => install::from_conda(
            &format!("rust>=1.{RUST}"),
            own,
            &format!("Rust 1.{RUST}, for Bevy"),
        )
        .map(|()| own.into()),
    }
}
