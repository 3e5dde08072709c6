//! `test`: every test of the workspace, on the default adapter.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::install;
use crate::shell::{self, Built, WORKSPACE, cargo, command};
use crate::test_log::Tally;
use crate::watchdog::{self, Watched};

/// On OpenGL, wgpu panics in any thread that waits a few seconds while another compiles a shader.
pub const ONE_AT_A_TIME: (&str, &str) = ("RUST_TEST_THREADS", "1");

/// The test programs that use a device.
const LAYERS: [&str; 5] = ["core", "kernel", "profiler", "primitives", "fft"];
pub const LAYER_PACKAGES: &str = "-p lanework-core -p lanework-kernel -p lanework-profiler -p lanework-primitives -p lanework-fft";

/// These compile about half of the shaders. A software driver compiles on one thread, so they get a
/// process of their own.
const SECOND_PROCESS: &str = "folds:: by_key::";

/// Runs the tests that have one of the `filters` in their name, or all if there is none.
pub fn run(filters: &[String]) -> Result<()> {
    let threads = install::adapter()?.ends_with("(Gl)").then_some(ONE_AT_A_TIME);
    let mut programs = shell::build(&mut cargo(&format!("test {WORKSPACE} --no-run")))?.into_iter();
    let primitives = programs.find(|built| built.name == "primitives").context("no tests")?.path;

    let mut first = cargo(&format!("test {WORKSPACE} --no-fail-fast --"));
    let watch = |tests: &mut Command| watchdog::watch(tests.envs(threads), watchdog::echo);
    if !filters.is_empty() {
        return conclude(vec![watch(first.args(filters))?]);
    }
    // The validation has been done, and is a test only for plain `cargo test`.
    for skipped in SECOND_PROCESS.split(' ').chain(["every_shader_is_valid"]) {
        first.args(["--skip", skipped]);
    }
    let (first, second) = std::thread::scope(|scope| {
        let second = scope.spawn(|| watch(&mut command(primitives, SECOND_PROCESS)));
        (watch(&mut first), second.join().expect("starting the tests panicked"))
    });
    conclude(vec![first?, second?])
}

/// Prints one count for all the runs, and fails if any did or if no test ran.
pub fn conclude(runs: Vec<Watched>) -> Result<()> {
    let tally = Tally::of(&runs.iter().map(|run| &*run.log).collect::<Vec<_>>().join("\n"));
    let errors: Vec<_> =
        runs.into_iter().filter_map(|run| Some(run.outcome.err()?.to_string())).collect();
    println!("\n{}", tally.closing_line(errors.is_empty() && tally.passed > 0));
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    ensure!(tally.passed > 0, "no test has that in its name");
    Ok(())
}

/// The layers' test programs, of those that this cargo command builds.
pub fn build_layers(cargo: &mut Command) -> Result<Vec<Built>> {
    let mut programs = shell::build(cargo)?;
    programs.retain(|built| built.kind == "test" && LAYERS.contains(&&*built.name));
    programs.sort_by_key(|built| LAYERS.iter().position(|name| *name == built.name));
    ensure!(programs.len() == LAYERS.len(), "cargo did not build the tests of all of {LAYERS:?}");
    Ok(programs)
}

/// Fails unless each of `names` is a test, given what the programs printed for `--list`.
pub fn require_listed<'a>(mut names: impl Iterator<Item = &'a str>, list: &str) -> Result<()> {
    let is_listed = |name: &str| list.lines().any(|line| line.strip_suffix(": test") == Some(name));
    names.try_for_each(|name| {
        ensure!(is_listed(name), "xtask names the test {name}, and there is none");
        Ok(())
    })
}
