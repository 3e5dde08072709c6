//! Installing what the commands need, with the user's leave.

use std::io::IsTerminal;

use anyhow::{Result, bail, ensure};

use crate::shell::{self, Run, command};

const SOFTWARE_VULKAN: &[&str] = &["mesa-vulkan-drivers", "libvulkan1"];

/// Makes sure that there is an adapter, by installing Mesa's software driver if there is none.
/// Returns its name and backend.
pub fn adapter() -> Result<String> {
    let lister = shell::example("adapters")?;
    let look = || command(&lister, "").output();
    let mut found = look()?;
    if !found.status.success() && has_apt() {
        eprintln!("No GPU adapter was found.");
        packages(SOFTWARE_VULKAN, "Mesa's software driver")?;
        found = look()?;
    }
    ensure!(found.status.success(), "{}", String::from_utf8_lossy(&found.stderr).trim());
    Ok(String::from_utf8_lossy(&found.stdout).lines().last().unwrap_or_default().to_owned())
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
    let is_root = command("id", "-u").read()?.trim() == "0";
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
        let apt = format!("DEBIAN_FRONTEND=noninteractive apt-get {arguments}");
        let mut apt =
            if is_root { command("env", &apt) } else { command("sudo", &format!("env {apt}")) };
        apt.stdout(std::io::stderr()).run()?;
    }
    Ok(())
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
