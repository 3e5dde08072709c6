//! `check-features`: every valid combination of features builds, and the others say what to write.

use anyhow::{Result, ensure};

use crate::shell::{self, user_cargo};

/// Each crate, with the features that it has beside the wgpu version.
const COMBINATIONS: [(&str, &str); 5] = [
    ("core", ""),
    ("kernel", ""),
    ("profiler", ""),
    ("primitives", ""),
    ("primitives", "profiler"),
];

pub fn run() -> Result<()> {
    let build = |name: &str, features: &str| {
        let package = format!("--package lanework-{name} --no-default-features");
        user_cargo(&format!("build --quiet --locked {package} --features={features}"))
    };
    for version in ["wgpu31", "wgpu30"] {
        for (name, others) in COMBINATIONS {
            shell::build_strictly(&mut build(name, &format!("{version},{others}")))?;
            println!("lanework-{name} with {version} {others}: ok");
        }
    }
    for features in ["", "wgpu31,wgpu30"] {
        let complaint = String::from_utf8(build("core", features).output()?.stderr)?;
        ensure!(complaint.contains("error: lanework needs"), "with [{features}]: {complaint}");
        println!("lanework-core with [{features}]: refused");
    }
    Ok(())
}
