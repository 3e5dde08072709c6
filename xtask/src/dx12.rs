//! `test --dx12`: the suite on wgpu's DirectX 12 back end with Microsoft's FXC, under Wine on lavapipe.

mod toolchain;
mod wine;

use anyhow::{Context, Result, ensure};

use crate::microsoft::Compiler;
use crate::suite::{self, LAYER_PACKAGES};
use crate::{shell, watchdog};
use toolchain::Toolchain;
use wine::Wine;

/// The tests that fail for a fault or a gap in Wine, and what it is. docs/portability.md repeats this.
const BEYOND_WINE: &[(&str, &str)] = &[];

pub fn run(filters: &[String]) -> Result<()> {
    Wine::require_root()?;
    // Installing Wine mostly waits for the network.
    let (wine, built) = std::thread::scope(|scope| {
        let wine = scope.spawn(Wine::install);
        let built = build();
        (wine.join().expect("installing Wine panicked"), built)
    });
    let (wine, (lister, programs)) = (wine?, built?);
    require_dx12_with_fxc(&wine, &lister)?;

    let (mut runs, mut list) = (Vec::new(), String::new());
    for program in &programs {
        list += &watchdog::run(wine.command(&program.path)?.arg("--list"))?;
        println!("The {} tests, on DirectX 12:", program.name);
        let mut tests = wine.command(&program.path)?;
        tests.args(filters).args(BEYOND_WINE.iter().flat_map(|(name, _)| ["--skip", name]));
        runs.push(watchdog::watch(&mut tests, watchdog::echo)?);
    }
    for (name, reason) in BEYOND_WINE {
        println!("Wine cannot run {name}: {reason}");
    }
    suite::conclude(runs)?;
    suite::require_listed(BEYOND_WINE.iter().map(|(name, _)| *name), &list)
}

/// The example that lists adapters, and the test programs.
fn build() -> Result<(shell::Built, Vec<shell::Built>)> {
    let toolchain = Toolchain::find()?;
    let programs = suite::build_layers(
        &mut toolchain.cargo(&format!("test --no-run --test * {LAYER_PACKAGES}")),
    )?;
    let lister =
        shell::build(&mut toolchain.cargo(&format!("build --example adapters {LAYER_PACKAGES}")))?;
    Ok((lister.into_iter().next().context("cargo built no example")?, programs))
}

fn require_dx12_with_fxc(wine: &Wine, lister: &shell::Built) -> Result<()> {
    let log = watchdog::run(wine.command(&lister.path)?.env("WINEDEBUG", "-all,+loaddll"))?;
    let chosen = log.lines().find_map(|line| line.strip_prefix("chosen: ")).unwrap_or_default();
    ensure!(chosen.ends_with("(Dx12)"), "the adapter is not on DirectX 12:\n{log}");
    // Wine calls its own libraries `builtin`.
    let is_fxc = |line: &str| line.contains(Compiler::Fxc.file_name()) && line.ends_with("native");
    ensure!(log.lines().any(is_fxc), "wgpu did not load Microsoft's FXC:\n{log}");
    println!("{chosen}, with Microsoft's FXC");
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_what_wine_cannot_run() {
        let page = include_str!("../../docs/portability.md");
        for (name, reason) in super::BEYOND_WINE {
            let row = format!("| `{name}` | {reason} |");
            assert!(page.contains(&row), "docs/portability.md lacks the row\n{row}");
        }
    }
}
