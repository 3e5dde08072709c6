//! `ci`: everything that a change must pass, quickest first.

use anyhow::Result;

use crate::shell::{Run, cargo, command};
use crate::{matrix, web};

const EXAMPLES: [&str; 9] = [
    "round_trip",
    "saxpy",
    "blur",
    "profile_frame",
    "line_stats",
    "cull",
    "dataframe",
    "splat_sort",
    "csr",
];

pub fn run() -> Result<()> {
    cargo("fmt --all --check").run()?;
    cargo("fmt --check --manifest-path benches/peers/lampshade/Cargo.toml").run()?;
    cargo("clippy --locked --workspace --all-targets -- -D warnings").run()?;
    cargo("doc --workspace --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?;
    cargo("xtask test").run()?;
    run_examples()?;
    matrix::run()?;
    web::run()
}

/// Each checks itself against the CPU.
fn run_examples() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for name in EXAMPLES {
        let argument = match name {
            "blur" | "profile_frame" => Some(folder.path().join(name)),
            "line_stats" => Some("Cargo.lock".into()),
            _ => None,
        };
        command(crate::shell::example(name)?, "").args(argument).read()?;
        println!("example {name}: ok");
    }
    Ok(())
}
