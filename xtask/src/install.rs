//! Installing what the commands need, with the user's leave.

use std::io::IsTerminal;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{self, Run, command};
use crate::watchdog;

/// The package of a C compiler and linker for Windows, and its program.
pub const MINGW: &str = "gcc-mingw-w64-x86-64-win32";
pub const MINGW_GCC: &str = "x86_64-w64-mingw32-gcc-win32";

const SOFTWARE_VULKAN: &[&str] = &["mesa-vulkan-drivers", "libvulkan1"];

/// Makes sure that there is an adapter, by installing Mesa's software driver if there is none.
/// Returns its name and backend.
pub fn adapter() -> Result<String> {
    let lister = shell::example("adapters")?;
    let look = || watchdog::watch(&mut command(&lister, ""), |_| {});
    let mut found = look()?;
    if found.outcome.is_err() && has_apt() {
        eprintln!("No GPU adapter was found.");
        packages(SOFTWARE_VULKAN, "Mesa's software driver")?;
        found = look()?;
    }
    let log = found.into_log()?;
    let chosen = log.lines().find_map(|line| line.strip_prefix("chosen: "));
    Ok(chosen.with_context(|| format!("no adapter is chosen in:\n{log}"))?.to_owned())
}

/// Whether the user's Rust has this target, once rustup has been asked for it.
pub fn rust_target(target: &str) -> bool {
    let is_there = || has_target(command("rustc", ""), target);
    is_there() || command("rustup", "target add").arg(target).run().is_ok() && is_there()
}

pub fn has_target(mut rustc: Command, target: &str) -> bool {
    let libraries = rustc.args(["--print", "target-libdir", "--target", target]).read();
    libraries.is_ok_and(|folder| Path::new(folder.trim()).is_dir())
}

/// Installs conda-forge's `packages` in `prefix`, where rustup has failed.
pub fn from_conda(packages: &str, prefix: &Path, purpose: &str) -> Result<()> {
    ensure!(
        command("micromamba", "--version").output().is_ok(),
        "this needs {purpose}, and neither rustup nor micromamba could install it"
    );
    eprintln!("Installing {purpose} in {}", prefix.display());
    let create = format!("create --quiet --yes --channel conda-forge {packages} --prefix");
    command("micromamba", &create).arg(prefix).run()
}

/// Installs these Debian packages, unless `program` is there without them.
pub fn program(program: &str, names: &[&str], purpose: &str) -> Result<()> {
    match command(program, "--version").output() {
        Ok(_) => Ok(()),
        Err(_) => packages(names, purpose),
    }
}

/// Installs whichever of these Debian packages are missing: at once as root or in CI, and otherwise
/// after asking.
pub fn packages(names: &[&str], purpose: &str) -> Result<()> {
    let _alone = shell::lock("apt")?;
    let missing: Vec<_> = names.iter().copied().filter(|name| !is_installed(name)).collect();
    let missing = missing.join(" ");
    if missing.is_empty() {
        return Ok(());
    }
    if !has_apt() {
        bail!(
            "this needs {purpose}, which on Debian is the packages {missing}, and there is no apt-get here"
        );
    }
    let is_root = is_root();
    if !is_root
        && std::env::var_os("CI").is_none()
        && !agrees(&format!("Install {purpose} ({missing}) with sudo?"))?
    {
        bail!("this needs {purpose}: sudo apt-get install {missing}");
    }
    eprintln!("Installing {purpose}: {missing}");
    for arguments in
        ["update -qq".to_owned(), format!("install -y -qq --no-install-recommends {missing}")]
    {
        let apt = format!(
            "DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 {arguments}"
        );
        let mut apt =
            if is_root { command("env", &apt) } else { command("sudo", &format!("env {apt}")) };
        apt.stdout(std::io::stderr()).run()?;
    }
    Ok(())
}

pub fn is_root() -> bool {
    command("id", "-u").output().is_ok_and(|id| id.stdout == b"0\n")
}

fn has_apt() -> bool {
    command("apt-get", "--version").output().is_ok()
}

fn is_installed(package: &str) -> bool {
    let query =
        command("dpkg-query", "--show --showformat=${db:Status-Status}").arg(package).output();
    query.is_ok_and(|output| output.stdout.starts_with(b"installed"))
}

fn agrees(question: &str) -> Result<bool> {
    if !std::io::stdin().is_terminal() {
        return Ok(false);
    }
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim(), "y" | "Y" | "yes"))
}
