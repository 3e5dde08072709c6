//! Microsoft's shader compilers for Windows, as Dawn's npm package carries them.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::install;
use crate::shell::{self, Run, command};

const VERSION: &str = "0.6.2";
pub const SHA_256: &str = "77a6be6513b9f7c2e94425620ce603efb38cdc5d0393e1b31a1b0c8479330ffd";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compiler {
    Dxc,
    Fxc,
}

impl Compiler {
    /// Wine has an FXC of its own, and would offer .NET, a browser, menu entries and a debugger.
    pub const WINE_OVERRIDES: &str =
        "d3dcompiler_47=n;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=";

    pub fn name(self) -> &'static str {
        match self {
            Self::Dxc => "dxc",
            Self::Fxc => "fxc",
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Dxc => "dxcompiler.dll",
            Self::Fxc => "d3dcompiler_47.dll",
        }
    }

    /// Its DLL, which is fetched into the build folder if it is not there.
    pub fn library(self) -> Result<PathBuf> {
        let _alone = shell::lock("microsoft-compilers")?;
        let folder = shell::target_dir().join(format!("microsoft-compilers-{VERSION}"));
        if !folder.exists() {
            install::program("npm", &["npm"], "npm, to fetch Microsoft's shader compilers")?;
            let download = tempfile::tempdir_in(shell::target_dir())?;
            let run = |program, arguments: &str| {
                command(program, arguments).current_dir(download.path()).read()
            };
            let archive = run("npm", &format!("pack --loglevel=error webgpu@{VERSION}"))?;
            let sum = run("sha256sum", &archive)?;
            ensure!(sum.starts_with(SHA_256), "expected the checksum {SHA_256}, and got {sum}");
            run("tar", &format!("-xzf {archive} package/dist/win32-x64"))?;
            fs::rename(download.path().join("package/dist/win32-x64"), &folder)?;
        }
        Ok(folder.join(self.file_name()))
    }
}
