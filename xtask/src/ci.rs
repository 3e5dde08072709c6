//! `ci`: everything that a change must pass, quickest first.

use std::time::Instant;

use anyhow::{Context, Result};

use crate::shell::{self, Run, cargo, command, user_cargo};
use crate::{api, consumers, features, matrix, web};

const LAMPSHADE: &str = "benches/peers/lampshade/Cargo.toml";
const EGUI_HOST: &str = "examples/egui/Cargo.toml";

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

type Step = fn() -> Result<()>;

pub fn run() -> Result<()> {
    let steps: [(&str, Step); 9] = [
        ("formatting and lints", lint),
        ("the public API", || api::run(false)),
        ("the tests", || cargo("xtask test").run()),
        ("the examples", run_examples),
        ("every combination of features", features::run),
        ("installing", consumers::run),
        ("the egui host", run_egui_host),
        ("the driver matrix", matrix::run),
        ("the browser", web::run),
    ];
    for (name, step) in steps {
        let start = Instant::now();
        step().with_context(|| format!("checking {name}"))?;
        println!("== {name}: ok, {} s", start.elapsed().as_secs());
    }
    Ok(())
}

fn lint() -> Result<()> {
    cargo("fmt --all --check").run()?;
    for manifest in [LAMPSHADE, EGUI_HOST] {
        cargo("fmt --check --manifest-path").arg(manifest).run()?;
    }
    cargo("clippy --locked --manifest-path")
        .arg(LAMPSHADE)
        .args(["--", "-Dwarnings"])
        .env("CARGO_TARGET_DIR", shell::target_dir().join("peers"))
        .run()?;
    cargo("clippy --locked --workspace --all-targets -- -D warnings").run()
}

fn run_egui_host() -> Result<()> {
    shell::build_strictly(user_cargo("build --locked --manifest-path").arg(EGUI_HOST))?;
    let folder = tempfile::tempdir()?;
    let program = shell::target_dir().join("users/debug/egui-host");
    command(program, "").arg(folder.path().join("frame.png")).run()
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
        command(shell::example(name)?, "").args(argument).read()?;
        println!("example {name}: ok");
    }
    Ok(())
}
