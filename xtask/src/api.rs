//! `check-api`: holds the public API to its listing in `api/`, so that a change to it is deliberate.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, Run};
use crate::{EXTRAS, PUBLISHED};

/// Of the traits that the compiler implements by itself, only `Send` and `Sync` are promised.
const NOT_PROMISED: [&str; 5] = ["Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe"];

const PUBLIC_MODULES: [&str; 2] = ["authoring", "prelude"];

/// Compares the listings, or if asked to `write`, rewrites them.
pub fn run(write: bool) -> Result<()> {
    // Cargo would take HTML from `cargo doc` for a sign that the JSON is fresh.
    for name in crate_names() {
        _ = fs::remove_file(shell::target_dir().join(format!("doc/{name}/index.html")));
    }
    let rustdoc = shell::root().join("xtask/rustdoc-json.sh");
    shell::cargo("doc --locked --workspace --lib --no-deps")
        .args(EXTRAS.map(|feature| format!("--features={feature}")))
        .env("RUSTDOC", rustdoc)
        .run()?;

    let mut changes = Vec::new();
    for name in crate_names() {
        let file = shell::root().join(format!("api/{}.txt", name.trim_start_matches("lanework_")));
        let found = listing(&name)?;
        if write {
            fs::write(file, found)?;
            continue;
        }
        let listed = fs::read_to_string(&file).with_context(|| file.display().to_string())?;
        changes.extend(only_in(&listed, &found).map(|line| format!("- {line}")));
        changes.extend(only_in(&found, &listed).map(|line| format!("+ {line}")));
    }
    ensure!(
        changes.is_empty(),
        "the public API differs from api/:\n{}\nA `-` line breaks users. If you mean all of this, \
         run `cargo xtask check-api --write`.",
        changes.join("\n")
    );
    println!("the public API is as listed in api/");
    Ok(())
}

fn crate_names() -> [String; PUBLISHED.len()] {
    PUBLISHED.map(|package| package.replace('-', "_"))
}

fn listing(name: &str) -> Result<String> {
    let json = shell::target_dir().join(format!("doc/{name}.json"));
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .build()
        .context("reading rustdoc's JSON, whose format is that of the workspace's rust-version")?;
    let is_promised =
        |line: &String| !NOT_PROMISED.iter().any(|name| line.contains(&format!("::{name} for ")));
    Ok(api.items().map(|item| without_modules(&format!("{item}\n"))).filter(is_promised).collect())
}

/// `lanework_core::slice::Slice` becomes `lanework_core::Slice`, since our other modules are private and may move.
fn without_modules(line: &str) -> String {
    let is_module = |segment: &str| {
        !PUBLIC_MODULES.contains(&segment)
            && segment.chars().all(|c| c.is_ascii_lowercase() || c == '_')
    };
    let crates = crate_names();
    let (mut segments, mut is_in_ours): (Vec<&str>, _) = (Vec::new(), false);
    for segment in line.split("::") {
        if !(is_in_ours && is_module(segment)) {
            let is_crate = |name: &String| segment.ends_with(name);
            is_in_ours =
                (is_in_ours && PUBLIC_MODULES.contains(&segment)) || crates.iter().any(is_crate);
            segments.push(segment);
        }
    }
    segments.join("::")
}

fn only_in<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter(move |line| !other.lines().any(|theirs| theirs == *line))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_our_own_modules_are_dropped() {
        assert_eq!(
            super::without_modules(
                "pub fn lanework_kernel::go(a: &lanework_core::a::b::Gpu) -> core::fmt::Result"
            ),
            "pub fn lanework_kernel::go(a: &lanework_core::Gpu) -> core::fmt::Result"
        );
    }
}
