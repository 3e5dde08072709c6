//! `show-shader`: one variant, linked, for a person to read.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use lanework_shaders::link::Target;
use lanework_testkit::census::{devices, programs_for};

#[derive(clap::Args)]
pub struct Choice {
    /// A primitive such as `scan`, or more of a variant's name, as in "scan, InPlace, f16". With none,
    /// lists the variants.
    name: Option<String>,
    /// The kind of device to link it for.
    #[arg(long, default_value = "nvidia", value_parser = devices().map(|(name, _)| name))]
    device: String,
    /// Print just what the compiler gets: marked loops unrolled, and aliases written out.
    #[arg(long)]
    unrolled: bool,
}

pub fn run(choice: &Choice) -> Result<()> {
    match std::io::stdout().write_all(text(choice)?.as_bytes()) {
        // As under `head`.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

fn text(Choice { name, device, unrolled }: &Choice) -> Result<String> {
    let (_, tuning) =
        devices().into_iter().find(|(known, _)| known == device).context("no such device")?;
    let programs = programs_for(&tuning);
    let Some(wanted) = name else {
        return Ok(programs.iter().map(|(name, _)| format!("{name}\n")).collect());
    };
    let wanted = wanted.to_lowercase();
    let (name, program) =
        (programs.iter()).find(|(name, _)| name.to_lowercase().starts_with(&wanted)).with_context(
            || format!("no variant's name begins with {wanted:?}; `show-shader` lists them"),
        )?;
    let source = match unrolled {
        true => program.link(Target::default())?.source().to_owned(),
        false => program.listing(Target::default())?,
    };
    Ok(format!("// {name} [{device}]\n{source}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(name: &str, device: &str) -> Result<String> {
        text(&Choice { name: Some(name.into()), device: device.into(), unrolled: false })
    }

    #[test]
    fn a_scan_is_shown_under_its_files() {
        let scan = shown("scan", "nvidia").unwrap();
        for part in [
            "// scan, Separate, u32",
            "// ---- shaders/primitives/engine/tree.wgsl",
            "/* @unroll */ for",
        ] {
            assert!(scan.contains(part), "no {part} in\n{scan}");
        }
        assert!(shown("no such", "nvidia").is_err());
    }

    #[test]
    fn what_is_shown_is_valid_wgsl() {
        for (name, _) in programs_for(&devices()[3].1) {
            let listing = shown(&name, "nvidia").unwrap();
            if let Err(error) = naga::front::wgsl::parse_str(&listing) {
                panic!("{name}: {}", error.emit_to_string(&listing));
            }
        }
    }
}
