//! rustfmt and Clippy. The web page, the egui host, the Bevy plugin and the consumers meet Clippy as they are built.

use anyhow::Result;

use crate::bevy;
use crate::examples::EGUI_HOST;
use crate::shell::{self, Run, cargo, command};

const LAMPSHADE: &str = "benches/peers/lampshade/Cargo.toml";

pub fn format() -> Result<()> {
    cargo("fmt --all --check").run()?;
    for manifest in
        [LAMPSHADE, EGUI_HOST, bevy::MANIFEST, "web/Cargo.toml", "web/bindgen/Cargo.toml"]
    {
        cargo("fmt --check --manifest-path").arg(manifest).run()?;
    }
    for consumer in std::fs::read_dir(shell::root().join("xtask/consumers"))? {
        command("rustfmt", "--check --edition 2024").arg(consumer?.path()).run()?;
    }
    Ok(())
}

pub fn clippy() -> Result<()> {
    cargo("clippy --locked --workspace --all-targets -- -D warnings").run()
}

/// Apart from the rest, since it goes through another wgpu.
pub fn clippy_on_lampshade() -> Result<()> {
    cargo("clippy --locked --manifest-path")
        .arg(LAMPSHADE)
        .args(["--", "-Dwarnings"])
        .env("CARGO_TARGET_DIR", shell::target_dir().join("peers"))
        .run()
}
