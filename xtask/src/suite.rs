//! `test`: every test of the workspace, on the default adapter.

use std::io::Write;

use anyhow::{Context, Result, ensure};

use crate::install;
use crate::shell::{self, Run, cargo, command};

/// On OpenGL, wgpu panics in any thread that waits a few seconds while another compiles a shader.
pub const ONE_AT_A_TIME: (&str, &str) = ("RUST_TEST_THREADS", "1");

/// These compile about half of the shaders. A software driver compiles on one thread, so they get a
/// process of their own.
const SECOND_PROCESS: &str = "folds:: by_key::";

pub fn run() -> Result<()> {
    let threads = install::adapter()?.ends_with("(Gl)").then_some(ONE_AT_A_TIME);
    let mut programs = shell::build(&mut cargo("test --workspace --no-run"))?.into_iter();
    let primitives = programs.find(|built| built.name == "primitives").context("no tests")?.path;

    let (first, second) = std::thread::scope(|scope| {
        let second = scope.spawn(|| command(primitives, SECOND_PROCESS).envs(threads).output());
        let others = SECOND_PROCESS.replace(' ', " --skip ");
        // The validation has been done, and is a test only for plain `cargo test`.
        let rest = format!("test --workspace -- --skip every_shader_is_valid --skip {others}");
        (cargo(&rest).envs(threads).run(), second.join().expect("starting the tests panicked"))
    });
    let second = second?;
    std::io::stdout().write_all(&[second.stdout, second.stderr].concat())?;
    ensure!(second.status.success(), "the `{SECOND_PROCESS}` tests failed");
    first
}
