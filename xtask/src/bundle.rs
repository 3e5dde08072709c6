//! `bundle`: stripped tests and benchmarks, for a GPU machine with no Rust and no network.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::shell::{self, Run, command};

const MOST_BYTES: u64 = 50 << 20;
/// NVIDIA's package of the headers of CUB 3.5.
const CCCL_VERSION: &str = "13.3.5.0.6";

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
    let cuda = shell::root().join("benches/peers/cuda");
    command("cp", "-r").arg(cuda).arg(&programs).run()?;
    match newest_cub() {
        Ok(headers) => command("cp", "-r").arg(headers).arg(programs.join("cccl")).run()?,
        Err(error) => eprintln!("Only the GPU machine's own CUB will be timed: {error:#}"),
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
    fs::copy(shell::root().join("benches/run.sh"), bundle.join("run.sh"))?;

    let bytes = fs::metadata(&archive)?.len();
    ensure!(bytes < MOST_BYTES, "the bundle is {bytes} bytes, over 50 MiB");
    println!("wrote {} ({} MiB); see its run.sh", bundle.display(), bytes >> 20);
    Ok(bundle)
}

/// The folder of its headers, which pip fetches once.
fn newest_cub() -> Result<PathBuf> {
    let package = shell::target_dir().join(format!("cccl-{CCCL_VERSION}"));
    let headers = package.join("nvidia/cu13/include/cccl");
    if !headers.is_dir() {
        let install = format!("-m pip install --quiet --no-deps nvidia-cuda-cccl=={CCCL_VERSION}");
        command("python3", &install).arg("--target").arg(package).run()?;
    }
    Ok(headers)
}
