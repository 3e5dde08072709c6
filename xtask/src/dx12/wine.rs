//! Wine 10, in a Debian 13 of its own. Debian 12's Wine 8 opens a DirectX 12 device, but binds nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::install;
use crate::microsoft::Compiler;
use crate::shell::{self, Run, command};
use crate::watchdog;

const RELEASE: &str = "trixie";

/// Wine lists its adapters through OpenGL, so it needs that and a display beside Vulkan.
const PACKAGES: &str = "wine wine64 xvfb xauth mesa-vulkan-drivers libvulkan1 libgl1 \
    libgl1-mesa-dri libglx-mesa0 libegl1";

/// Where the programs lie within the root, with FXC beside them.
const PROGRAMS: &str = "programs";

const ENVIRONMENT: [(&str, &str); 11] = [
    ("PATH", "/usr/sbin:/usr/bin"),
    ("HOME", "/root"),
    ("XDG_RUNTIME_DIR", "/tmp"),
    ("WINEDEBUG", "-all"),
    ("VKD3D_DEBUG", "none"),
    ("VKD3D_SHADER_DEBUG", "none"),
    ("WINEDLLOVERRIDES", Compiler::WINE_OVERRIDES),
    ("WGPU_BACKEND", "dx12"),
    ("WGPU_DX12_COMPILER", "fxc"),
    ("LIBGL_ALWAYS_SOFTWARE", "1"),
    ("DEBIAN_FRONTEND", "noninteractive"),
];

pub struct Wine {
    root: PathBuf,
}

impl Wine {
    pub fn require_root() -> Result<()> {
        ensure!(
            cfg!(target_os = "linux") && install::is_root(),
            "this installs Debian 13 in the build folder and runs Wine there, which needs root on Debian"
        );
        Ok(())
    }

    pub fn install() -> Result<Self> {
        let wine = Self { root: shell::target_dir().join("dx12").join(RELEASE) };
        let ready = wine.root.join("ready");
        if fs::read_to_string(&ready).is_ok_and(|packages| packages == PACKAGES) {
            return Ok(wine);
        }
        install::packages(&["debootstrap"], "debootstrap, to install Wine 10")?;
        eprintln!("Installing Wine 10 in {}", wine.root.display());
        if wine.root.exists() {
            fs::remove_dir_all(&wine.root)?;
        }
        fs::create_dir_all(wine.root.join(PROGRAMS))?;
        // What it mounts stays in a namespace, even if it is interrupted.
        let mut bootstrap = command("unshare", "--mount debootstrap --variant=minbase");
        bootstrap.arg(RELEASE).arg(&wine.root).arg(mirror()?).read()?;
        let apt = format!("apt-get install -y -qq --no-install-recommends {PACKAGES}");
        let proxies = std::env::vars().filter(|(name, _)| name.ends_with("_proxy"));
        wine.inside("", &apt).envs(proxies).read()?;

        let fxc = wine.root.join(PROGRAMS).join(Compiler::Fxc.file_name());
        fs::copy(Compiler::Fxc.library()?, fxc)?;
        watchdog::run(wine.with_display("sh -c").arg("wineboot --init && wineserver --wait"))?;
        fs::write(ready, PACKAGES)?;
        Ok(wine)
    }

    /// Runs a Windows program. One at a time, since each has a Wine server of its own.
    pub fn command(&self, program: &Path) -> Result<Command> {
        let name = program.file_name().context("a program has a name")?.to_string_lossy();
        // Without cargo's hash, so that each build replaces the last.
        let name = format!("{}.exe", name.split(['-', '.']).next().unwrap_or_default());
        fs::copy(program, self.root.join(PROGRAMS).join(&name))?;
        Ok(self.with_display(&format!("wine {name}")))
    }

    fn with_display(&self, arguments: &str) -> Command {
        // With no network, the display's socket cannot clash with one outside.
        self.inside("--net", &format!("xvfb-run --auto-servernum {arguments}"))
    }

    /// In a process namespace, so that the display, Wine's server and anything hung end with it.
    fn inside(&self, options: &str, arguments: &str) -> Command {
        let mut unshare = command("unshare", "--pid --kill-child --mount-proc");
        unshare.args(options.split_whitespace()).arg("--root").arg(&self.root);
        // As the namespace's first process, xvfb-run would never hear that its display is ready.
        unshare.args(["--wd", &format!("/{PROGRAMS}"), "sh", "-c", r#""$@"; exit"#, "sh"]);
        let is_for_tests = |name: &str| name.starts_with("LANEWORK_") || name.starts_with("RUST_");
        unshare
            .env_clear()
            .envs(ENVIRONMENT)
            .envs(std::env::vars().filter(|(name, _)| is_for_tests(name)));
        unshare.args(arguments.split_whitespace());
        unshare
    }
}

/// Where apt gets Debian from.
fn mirror() -> Result<String> {
    let mut apt = command("apt-get", "indextargets --format $(REPO_URI)");
    let mirrors = apt.args(["Origin: Debian", "Label: Debian"]).read()?;
    let mirror =
        mirrors.lines().next().context("apt knows no Debian mirror; run apt-get update")?;
    Ok(mirror.to_owned())
}
