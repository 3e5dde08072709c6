//! Runs the examples. Each checks itself against the CPU.

use anyhow::Result;

use crate::shell::{self, WORKSPACE, command, user_cargo};
use crate::{install, media, watchdog};

pub const EGUI_HOST: &str = "examples/egui/Cargo.toml";

const EXAMPLES: [&str; 14] = [
    "race",
    "round_trip",
    "saxpy",
    "blur",
    "profile_frame",
    "line_stats",
    "cull",
    "dataframe",
    "splat_sort",
    "sample_tokens",
    "csr",
    "splat_tiles",
    "join",
    "tpch_q1",
];

/// These are packages of their own.
const AUTHORED: [&str; 2] = ["softmax", "matmul"];

pub fn run() -> Result<()> {
    install::adapter()?;
    let folder = tempfile::tempdir()?;
    for name in EXAMPLES {
        let argument = match name {
            "blur" | "profile_frame" => Some(folder.path().join(name)),
            "line_stats" => Some("Cargo.lock".into()),
            _ => None,
        };
        watchdog::run(command(shell::example(name)?, "").args(argument))?;
        println!("example {name}: ok");
    }
    media::run(folder.path())?;
    for name in AUTHORED {
        let built = shell::build(&mut shell::cargo(&format!("build {WORKSPACE} --bin {name}")))?;
        built.iter().try_for_each(|it| watchdog::run(&mut command(&it.path, "")).map(drop))?;
        println!("example {name}: ok");
    }
    Ok(())
}

pub fn run_egui_host() -> Result<()> {
    shell::build_strictly(user_cargo("build --locked --manifest-path").arg(EGUI_HOST))?;
    let folder = tempfile::tempdir()?;
    let program = shell::target_dir().join("users/debug/egui-host");
    watchdog::watch(command(program, "").arg(folder.path().join("frame.png")), watchdog::echo)?
        .outcome
}
