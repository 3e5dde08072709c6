//! Building for Windows, on Linux.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::install;
use crate::shell::{self, Run, command};

const WINDOWS: &str = "x86_64-pc-windows-gnu";

pub struct Toolchain {
    /// The standard library's source, if there is no build of it for Windows to be had.
    library: Option<PathBuf>,
}

impl Toolchain {
    /// With the Windows target if rustup has it or can add it, and otherwise with conda-forge's copy of
    /// the standard library's source.
    pub fn find() -> Result<Self> {
        install::packages(&[install::MINGW], "a linker for Windows")?;
        let version = command("rustc", "--version").read()?;
        let version = version.split(' ').nth(1).context("rustc gave no version")?;
        let prefix = build_dir().join(format!("rust-src-{version}"));
        let library = prefix.join("lib/rustlib/src/rust/library");
        if !library.exists() {
            if install::rust_target(WINDOWS) {
                return Ok(Self { library: None });
            }
            let purpose = format!("Rust's {WINDOWS} target");
            install::from_conda(&format!("--no-deps rust-src={version}"), &prefix, &purpose)?;
        }
        // Cargo builds the library, but not the two objects that every program is linked between.
        fs::create_dir_all(startup_dir())?;
        for name in ["rsbegin", "rsend"] {
            let mut rustc = command("rustc", &format!("--target {WINDOWS} --emit=obj -o"));
            rustc.arg(startup_dir().join(format!("{name}.o")));
            rustc
                .arg(library.join(format!("rtstartup/{name}.rs")))
                .env("RUSTC_BOOTSTRAP", "1")
                .run()?;
        }
        Ok(Self { library: Some(library) })
    }

    pub fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = shell::cargo(&format!("{arguments} --locked --target {WINDOWS}"));
        cargo.env("CARGO_TARGET_DIR", build_dir());
        cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER", install::MINGW_GCC);
        if let Some(library) = &self.library {
            cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", library);
            cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("-Lnative={}", startup_dir().display()));
        }
        cargo
    }
}

fn build_dir() -> PathBuf {
    shell::target_dir().join("dx12/build")
}

fn startup_dir() -> PathBuf {
    build_dir().join("startup")
}
