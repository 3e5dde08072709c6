//! Running other programs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Cargo's flags for every package. Windows would not let it replace xtask while that runs.
pub const WORKSPACE: &str =
    if cfg!(windows) { "--workspace --exclude xtask" } else { "--workspace" };

/// The workspace's folder.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace").to_owned()
}

/// Where builds go.
pub fn target_dir() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR")
        .map_or_else(|| root().join("target"), |dir| root().join(dir))
}

/// Waits until no other thread or xtask holds the lock of this name, and holds it until dropped.
pub fn lock(name: &str) -> Result<File> {
    std::fs::create_dir_all(target_dir())?;
    let file = File::create(target_dir().join(format!("{name}.lock")))?;
    file.lock()?;
    Ok(file)
}

/// `program` with the space-separated `arguments`, in the workspace's folder.
pub fn command(program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(root());
    // Mesa complains on every start without this.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        command.env("XDG_RUNTIME_DIR", std::env::temp_dir());
    }
    command
}

/// A `PATH` that has `folder` first.
pub fn path_with(folder: PathBuf) -> Result<std::ffi::OsString> {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&inherited)))?)
}

/// Cargo for the checks that build as users do. They share a folder and a quick profile, so that
/// wgpu is built as seldom as can be.
pub fn user_cargo(arguments: &str) -> Command {
    let profile = [
        "debug=false",
        "package.'*'.debug-assertions=false",
        "package.'naga@30'.opt-level=0",
        "package.'naga@31'.opt-level=0",
    ];
    let mut cargo = cargo("");
    cargo.args(profile.map(|setting| format!("--config=profile.dev.{setting}")));
    cargo.args(arguments.split_whitespace()).env("CARGO_TARGET_DIR", target_dir().join("users"));
    cargo
}

pub fn cargo(arguments: &str) -> Command {
    command(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()), arguments)
}

/// Runs a cargo `build`, failing on any warning from Clippy in the workspace that it builds. Clippy rides along,
/// since `cargo clippy` would go through wgpu a second time.
pub fn build_strictly(build: &mut Command) -> Result<()> {
    build.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").run()?;
    // With nothing left to build, cargo repeats the warnings.
    let messages = build.arg("--message-format=json").env("CARGO_TERM_QUIET", "true").read()?;
    let is_quiet = !messages.contains(r#""reason":"compiler-message""#);
    ensure!(is_quiet, "`{}` has warnings", shown(build));
    Ok(())
}

pub trait Run {
    /// Runs to the end, and fails unless the program succeeds.
    fn run(&mut self) -> Result<()>;
    /// The same, returning what it printed.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start {}", shown(self)))?;
        ensure!(status.success(), "`{}` failed", shown(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start {}", shown(self)))?;
        ensure!(output.status.success(), "`{}` failed", shown(self));
        Ok(String::from_utf8(output.stdout)?)
    }
}

pub fn shown(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// A program that cargo built.
pub struct Built {
    pub name: String,
    /// `test`, `bench`, `bin`, `example` or `lib`.
    pub kind: String,
    pub path: PathBuf,
}

/// Runs a cargo command that builds programs, and returns them.
pub fn build(cargo: &mut Command) -> Result<Vec<Built>> {
    let messages = cargo.arg("--message-format=json-render-diagnostics").read()?;
    let program = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        Some(Built {
            name: message["target"]["name"].as_str()?.to_owned(),
            kind: message["target"]["kind"][0].as_str()?.to_owned(),
            path: message["executable"].as_str()?.into(),
        })
    };
    Ok(messages.lines().filter_map(program).collect())
}

/// Builds an example with the whole workspace's features, so that it shares the tests' dependencies.
pub fn example(name: &str) -> Result<PathBuf> {
    let built = build(&mut cargo(&format!("build {WORKSPACE} --example {name}")))?.pop();
    Ok(built.with_context(|| format!("cargo built no example {name}"))?.path)
}
