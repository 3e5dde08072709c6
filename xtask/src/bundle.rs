//! `bundle`: stripped tests and benchmarks, for a GPU machine with no Rust and no network.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::shell::{self, Run, command};

const MOST_BYTES: u64 = 50 << 20;

/// Returns the bundle's folder.
pub fn run() -> Result<PathBuf> {
    let (bundle, programs) =
        (shell::target_dir().join("bundle"), shell::target_dir().join("bundle-programs"));
    for folder in [&bundle, &programs] {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
    }

    let ours = "build --release --workspace --exclude xtask --bins --test * --bench *";
    let peers = shell::target_dir().join("peers");
    let peer = "build --release --locked --manifest-path benches/peers/lampshade/Cargo.toml";
    for built in shell::build(&mut shell::cargo(ours))?
        .into_iter()
        .chain(shell::build(shell::cargo(peer).env("CARGO_TARGET_DIR", peers))?)
    {
        let folder = match built.kind.as_str() {
            "test" => programs.join("tests"),
            "bench" => programs.join("benches"),
            _ => programs.clone(),
        };
        fs::create_dir_all(&folder)?;
        fs::copy(&built.path, folder.join(&built.name))?;
    }
    // Every program holds a copy of wgpu, which a long window compresses to one.
    let archive = bundle.join("programs.tar.xz");
    command("tar", "-cJf")
        .arg(&archive)
        .arg("-C")
        .arg(&programs)
        .arg(".")
        .env("XZ_OPT", "--lzma2=preset=1,dict=32MiB")
        .run()?;
    for source in ["benches/run.sh", "benches/peers/cub.cu"].map(Path::new) {
        fs::copy(shell::root().join(source), bundle.join(source.file_name().unwrap_or_default()))?;
    }

    let bytes = fs::metadata(&archive)?.len();
    ensure!(bytes < MOST_BYTES, "the bundle is {bytes} bytes, over 50 MiB");
    println!("wrote {} ({} MiB); see its run.sh", bundle.display(), bytes >> 20);
    Ok(bundle)
}
