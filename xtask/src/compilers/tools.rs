//! Wine, and the Windows program that calls the compilers.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::install;
use crate::microsoft::{self, Compiler};
use crate::shell::{self, Run, command};

pub const PACKAGES: &[&str] = &["wine64", install::MINGW];

/// Where Debian's `wine64` puts it.
const WINE: &str = "/usr/lib/wine/wine64";
const CALLER: &str = include_str!("../../compile_hlsl.c");

pub struct Tools {
    /// Named after the compilers and the way they are called, so that results in it stay true.
    pub folder: PathBuf,
}

impl Tools {
    pub fn install() -> Result<Self> {
        install::packages(PACKAGES, "Wine and a C compiler for Windows")?;
        let mut version = DefaultHasher::new();
        (microsoft::SHA_256, CALLER).hash(&mut version);
        let folder = home().join(format!("{:016x}", version.finish()));
        fs::create_dir_all(&folder)?;

        let ready = home().join("wine/ready");
        if !ready.exists() {
            // Wine's services outlive it by seconds, and would hold our output open.
            wine(&folder, "wineboot --init").stdout(Stdio::null()).stderr(Stdio::null()).run()?;
            fs::write(ready, "")?;
        }
        for compiler in [Compiler::Dxc, Compiler::Fxc] {
            compiler.library()?;
        }
        let caller = folder.join("compile_hlsl.exe");
        if !caller.exists() {
            let flags = "-std=c11 -O1 -Wall -Wextra -Wpedantic -Werror xtask/compile_hlsl.c -o";
            command(install::MINGW_GCC, flags).arg(caller).run()?;
        }
        Ok(Self { folder })
    }

    /// `compile_hlsl.exe`, whose source says how to talk to it.
    pub fn caller(&self, compiler: Compiler, patience_ms: u128) -> Result<Command> {
        let mut caller = wine(&self.folder, "compile_hlsl.exe");
        let library = format!("Z:{}", compiler.library()?.display()).replace('/', "\\");
        caller.args([compiler.name(), &library, &patience_ms.to_string()]);
        Ok(caller)
    }
}

fn home() -> PathBuf {
    shell::target_dir().join("compilers")
}

fn wine(folder: &Path, arguments: &str) -> Command {
    let mut wine = command(WINE, arguments);
    wine.current_dir(folder).env("WINEPREFIX", home().join("wine")).env("WINEDEBUG", "-all");
    wine.env("WINEDLLOVERRIDES", Compiler::WINE_OVERRIDES).env_remove("DISPLAY");
    wine
}
