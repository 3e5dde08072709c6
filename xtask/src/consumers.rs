//! `check-install`: builds and runs the programs in `xtask/consumers` outside the checkout, as users would.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, Run, command, user_cargo};
use crate::{PUBLISHED, install, watchdog};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run() -> Result<()> {
    install::adapter()?;
    let outside = tempfile::tempdir()?;
    let (packages, url) = (unpack_packages(outside.path())?, snapshot_url()?);
    let packaged = |dependencies: &str| format!("{dependencies}\n[patch.crates-io]\n{packages}");
    let consume = |name: &str, program: &str, dependencies: &str| {
        let crates = consume(&outside.path().join(name), program, dependencies)
            .with_context(|| format!("in the consumer `{name}`"))?;
        println!("consumer {name}: ok");
        anyhow::Ok(crates)
    };

    consume("packaged", "every_layer", &packaged(&format!("lanework-primitives = '{VERSION}'")))?;
    consume("git", "every_layer", &format!("lanework-primitives = {{ git = '{url}' }}"))?;
    let crates =
        consume("core-alone", "core_alone", &packaged(&format!("lanework-core = '{VERSION}'")))?;
    ensure!(crates == ["lanework-core"], "a user of core alone compiles {crates:?}");
    let crates =
        consume("fft-alone", "fft_alone", &packaged(&format!("lanework-fft = '{VERSION}'")))?;
    ensure!(
        !crates.iter().any(|name| name == "lanework-primitives"),
        "a user of the FFT alone compiles {crates:?}"
    );
    let with_bytemuck =
        |line: String| format!("{line}\nbytemuck = {{ version = '1', features = ['derive'] }}");
    consume(
        "one-crate",
        "one_crate",
        &packaged(&with_bytemuck(format!("lanework = '{VERSION}'"))),
    )?;
    let features = "['wgpu31-bare', 'vulkan', 'metal', 'dx12', 'primitives', 'fft', 'derive']";
    let chosen =
        format!("lanework = {{ git = '{url}', default-features = false, features = {features} }}");
    consume("chosen-back-ends", "one_crate", &with_bytemuck(chosen))?;
    let on_wgpu_30 = format!(
        "lanework-primitives = {{ version = '{VERSION}', default-features = false, features = ['wgpu30'] }}
         pollster = '1'
         wgpu = '30'"
    );
    consume("wgpu-30", "own_device", &packaged(&on_wgpu_30)).map(drop)
}

/// Packages the published crates and unpacks them in `folder`. Returns them as dependencies by path.
fn unpack_packages(folder: &Path) -> Result<String> {
    let names = || {
        PUBLISHED.into_iter().chain(["lanework-recipes", "lanework-fft-recipes", "lanework-derive"])
    };
    // The consumers build the packages, which is all that verifying would do.
    user_cargo("package --quiet --locked --allow-dirty --no-verify")
        .args(names().map(|name| format!("--package={name}")))
        .run()?;
    let unpack = |name| {
        let package = format!("{name}-{VERSION}");
        let archive = shell::target_dir().join(format!("users/package/{package}.crate"));
        // Cargo dates every packaged file alike, and would take a changed one for already built.
        command("tar", "-xzmf").arg(archive).arg("-C").arg(folder).run()?;
        let unpacked = folder.join(&package);
        ensure!(unpacked.join("README.md").exists(), "{package} has no README.md");
        for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
            let is_same = fs::read(unpacked.join(licence)).ok()
                == Some(fs::read(shell::root().join(licence))?);
            ensure!(is_same, "{package} needs a copy of the workspace's {licence}");
        }
        Ok(format!("{name} = {{ path = '{}' }}\n", unpacked.display()))
    };
    names().map(unpack).collect()
}

/// Commits the working tree, as it is, to a repository of its own.
fn snapshot_url() -> Result<String> {
    // Always the same place, or cargo would keep a new clone for each run.
    let repository = shell::target_dir().join("users/snapshot.git");
    let git = |arguments: &str| {
        let mut git = command("git", "-c user.name=xtask -c user.email= -c commit.gpgsign=false");
        git.args(arguments.split_whitespace());
        git.env("GIT_DIR", &repository).env("GIT_WORK_TREE", shell::root()).read()
    };
    git("init --quiet")?;
    git("add --all Cargo.* crates shaders examples xtask benches docs")?;
    git("commit --quiet --allow-empty --no-verify --message snapshot")?;
    Ok(format!("file://{}", repository.display()))
}

/// Builds and runs `program` in `folder`. Returns which of our crates it took.
fn consume(folder: &Path, program: &str, dependencies: &str) -> Result<Vec<String>> {
    let source = shell::root().join(format!("xtask/consumers/{program}.rs"));
    fs::create_dir_all(folder.join("src"))?;
    fs::copy(source, folder.join("src/main.rs"))?;
    // The versions that were tested, and not whatever is newest today.
    fs::copy(shell::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    let package = "[package]\nname = 'consumer'\nedition = '2024'\n[workspace]";
    fs::write(folder.join("Cargo.toml"), format!("{package}\n[dependencies]\n{dependencies}"))?;

    let cargo = |arguments| {
        let mut cargo = user_cargo(arguments);
        cargo.current_dir(folder);
        cargo
    };
    shell::build_strictly(&mut cargo("build --quiet"))?;
    watchdog::run(&mut command(shell::target_dir().join("users/debug/consumer"), ""))?;
    let tree = cargo("tree --quiet --prefix none").read()?;
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    Ok(names.filter(|name| name.starts_with("lanework")).map(str::to_owned).collect())
}
