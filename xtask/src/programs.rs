//! Finds the WGSL that is written as users write it: in the examples, and in the manual.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use lanework_shaders::authoring::{DeviceClass, ElementType, ScalarType, Tuning, Workgroup};
use lanework_shaders::library::operation::Kind;
use lanework_shaders::{CodePath, Fragment, Program};
use lanework_testkit::census::{Sample, on_numbers};
use proc_macro2::{TokenStream, TokenTree};

/// Each `.wgsl` file of an example, and each string with a kernel in an example's or a page's Rust.
pub fn of_users(root: &Path) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for file in files(root, Path::new(""))? {
        let text = || fs::read_to_string(root.join(&file)).with_context(|| file.clone());
        let is_example = file.split('/').any(|part| part == "examples");
        match file.rsplit('.').next() {
            Some("wgsl") if is_example => {
                let beside = fs::read_to_string(root.join(&file).with_file_name("lib.rs"));
                let source = Fragment::new(&file, &text()?);
                samples.extend(linked_as_in(&beside.unwrap_or_default(), &file, source)?);
            }
            Some("rs") if is_example => samples.extend(kernels_in(&file, &text()?)?),
            Some("md") => {
                for (index, rest) in text()?.split("```rust\n").enumerate().skip(1) {
                    let snippet = rest.split("```").next().unwrap_or(rest);
                    samples.extend(kernels_in(&format!("{file}, snippet {index}"), snippet)?);
                }
            }
            _ => {}
        }
    }
    Ok(samples)
}

/// A program that is the same on both code paths.
pub fn standalone(name: String, program: Program) -> Sample {
    Sample { name, program, tuning: tuning(CodePath::Portable) }
}

fn tuning(path: CodePath) -> Tuning {
    let mut tuning = Tuning::new(DeviceClass::Gpu, path);
    tuning.has_slow_compiler = path == CodePath::Portable;
    tuning
}

/// The files under `root`, outside build output and hidden folders, as paths from it with `/`.
pub fn files(root: &Path, folder: &Path) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let (path, name) = (folder.join(entry.file_name()), entry.file_name());
        if !entry.file_type()?.is_dir() {
            found.push(path.to_string_lossy().replace('\\', "/"));
        } else if !name.to_string_lossy().starts_with('.') && name != "target" {
            found.extend(files(root, &path)?);
        }
    }
    found.sort();
    Ok(found)
}

fn kernels_in(place: &str, rust: &str) -> Result<Vec<Sample>> {
    let tokens = rust.parse().map_err(|error| anyhow!("{place} is not Rust: {error}"))?;
    let (kernels, others): (Vec<_>, Vec<_>) =
        strings(tokens).into_iter().partition(|text| text.contains("@compute"));
    let mut samples = Vec::new();
    for kernel in kernels {
        let source = with_declarations(kernel, &others);
        samples.extend(linked_as_in(rust, place, Fragment::new(place, &source))?);
    }
    Ok(samples)
}

/// `source` on each path that makes a difference to it, with the like of what `rust` links it to: a sum
/// for each collective, an `f32` for each element, and 2 for each hook.
fn linked_as_in(rust: &str, place: &str, source: Fragment) -> Result<Vec<Sample>> {
    let mut program = Program::new(source.clone());
    for hook in source.text().split("@hook const ").skip(1).filter_map(|rest| words(rest).next()) {
        program = program.with_constant(hook, 2);
    }
    for name in calls(rust, ".with_element(").filter_map(|call| words(call).next()) {
        program = program.with_element(name, &ElementType::of(ScalarType::F32));
    }
    if !words(source.text()).any(|word| word == "Thread") {
        return Ok(vec![standalone(place.to_owned(), program)]);
    }
    let on_path = |path| {
        let tuning = tuning(path);
        let collectives = calls(rust, ".collective").map(|call| collective(call, &tuning));
        let collectives: Option<Vec<_>> = collectives.collect();
        let collectives = collectives.filter(|all| !all.is_empty()).with_context(|| {
            format!("{place} has no `collectives(&Operator::<u32>::…, 64)` or the like")
        })?;
        let program = collectives.into_iter().fold(program.clone(), Program::with_all);
        Ok(Sample { name: format!("{place} [{path:?}]"), program, tuning })
    };
    [CodePath::Portable, CodePath::Tuned].into_iter().map(on_path).collect()
}

/// The rest of each line of `rust` after `start`.
fn calls<'a>(rust: &'a str, start: &'a str) -> impl Iterator<Item = &'a str> {
    rust.split(start).skip(1).filter_map(|rest| rest.lines().next())
}

/// The string literals, without the doc comments, which are tokenised as strings too.
fn strings(tokens: TokenStream) -> Vec<String> {
    let of_token = |token| match token {
        TokenTree::Group(group) if !group.stream().to_string().starts_with("doc =") => {
            strings(group.stream())
        }
        TokenTree::Literal(literal) => match syn::Lit::new(literal) {
            syn::Lit::Str(text) => vec![text.value()],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(of_token).collect()
}

/// Adds those of the `others` that declare a struct or a function that `source` lacks.
fn with_declarations(mut source: String, others: &[String]) -> String {
    let supplies = |other: &str, source: &str| {
        let has = declared(source);
        declared(other)
            .iter()
            .any(|name| !has.contains(name) && words(source).any(|word| word == *name))
    };
    while let Some(other) = others.iter().find(|other| supplies(other, &source)) {
        source = format!("{source}\n{other}");
    }
    source
}

fn declared(wgsl: &str) -> Vec<&str> {
    let pairs = words(wgsl).zip(words(wgsl).skip(1));
    pairs.filter(|(keyword, _)| matches!(*keyword, "fn" | "struct")).map(|(_, name)| name).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// A sum on the type that a call to `collective` or `collectives` names.
fn collective(call: &str, tuning: &Tuning) -> Option<Program> {
    let scalars = [ScalarType::U32, ScalarType::I32, ScalarType::F32];
    let sum = on_numbers(Kind::Sum, scalars.into_iter().find(|it| call.contains(it.name()))?, 1);
    let workgroup =
        Workgroup::new(tuning, words(call).find_map(|word| word.parse().ok()).unwrap_or(64))?;
    Some(match call.strip_prefix("(\"") {
        Some(named) => workgroup.collective(words(named).next()?, &sum),
        None => workgroup.sole_collective(&sum),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_page_gives_its_kernels_with_what_they_need() {
        let root = tempfile::tempdir().unwrap();
        let page = r##"
```rust
element!(Dot { x } = "struct Dot { x: f32 }");
const UNUSED: &str = "fn keep(item: Dot, index: u32) -> bool { return true; }";
const PLAIN: &str = r#"@compute @workgroup_size(1) fn plain() { _ = Dot(); }"#;
```
```rust
kernels.collectives(&Operator::<f32>::sum(), 32)?.with("@compute @workgroup_size(THREADS) fn sums(thread: Thread) {}");
```"##;
        fs::write(root.path().join("new.md"), page).unwrap();
        let samples = of_users(root.path()).unwrap();
        let names: Vec<_> = samples.iter().map(|sample| &sample.name).collect();
        assert_eq!(
            names,
            ["new.md, snippet 1", "new.md, snippet 2 [Portable]", "new.md, snippet 2 [Tuned]"]
        );
        let plain = samples[0].program.listing(Default::default()).unwrap();
        assert_eq!(declared(&plain), ["plain", "Dot"]);
    }
}
