//! `check-features`: every valid combination of features builds, and the others say what to write.

use anyhow::{Result, ensure};

use crate::EXTRAS;
use crate::shell::{self, command, user_cargo};

/// Each crate, with the features that it has beside the wgpu version.
const COMBINATIONS: [(&str, &[&str]); 13] = [
    ("lanework-core", &[]),
    ("lanework-kernel", &[]),
    ("lanework-kernel", &["num-complex"]),
    ("lanework-profiler", &[]),
    ("lanework-fft", &[]),
    ("lanework-primitives", &[]),
    ("lanework-primitives", &["profiler"]),
    ("lanework", &[]),
    ("lanework", &["profiler"]),
    ("lanework", &["derive", "glam033"]),
    ("lanework", &["fft"]),
    ("lanework", &["primitives"]),
    ("lanework", &EXTRAS),
];

pub fn run() -> Result<()> {
    for version in ["wgpu31", "wgpu30"] {
        for (name, others) in COMBINATIONS {
            let features = [version].into_iter().chain(others.iter().copied());
            // Cargo would take `lanework/` for the dependency of that crate's tests on itself.
            let prefix = if name == "lanework" { String::new() } else { format!("{name}/") };
            let features =
                features.map(|feature| format!("{prefix}{feature}")).collect::<Vec<_>>().join(",");
            // With no features of its own, the kernel crate only keeps wgpu's dependencies as they were built.
            let packages = format!("-p {name} -p lanework-kernel --no-default-features");
            shell::build_strictly(&mut user_cargo(&format!(
                "build --quiet --locked {packages} --features {features}"
            )))?;
            println!("{name} with {features}: ok");
        }
    }
    // The refusal comes before anything needs wgpu, so there is no call to build it.
    for features in ["", r#"--cfg feature="wgpu31-bare" --cfg feature="wgpu30-bare""#] {
        let mut rustc = command("rustc", "crates/core/src/lib.rs --edition 2024 --crate-type lib");
        let complaint =
            String::from_utf8(rustc.args(features.split_whitespace()).output()?.stderr)?;
        ensure!(complaint.starts_with("error: lanework needs"), "with [{features}]: {complaint}");
    }
    Ok(())
}
