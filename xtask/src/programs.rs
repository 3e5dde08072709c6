//! Finds the WGSL that is written as users write it: in the examples, and in the manual.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use lanework_shaders::operation::{Operation, Operator};
use lanework_shaders::types::Scalar;
use lanework_shaders::variants::{self, Sample};
use lanework_shaders::{CodePath, DeviceClass, Fragment, Program, Tuning};
use proc_macro2::{TokenStream, TokenTree};

/// Each `.wgsl` file of an example, and each string with a kernel in an example's or a page's Rust.
pub fn of_users(root: &Path) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for file in files(root, Path::new(""))? {
        let text = || fs::read_to_string(root.join(&file)).with_context(|| file.clone());
        let is_example = file.split('/').any(|part| part == "examples");
        match file.rsplit('.').next() {
            Some("wgsl") if is_example => {
                let program = Program::new(Fragment::new(&file, &text()?));
                samples.push(standalone(file, program));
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
    Tuning::for_device(DeviceClass::Gpu, path, 16 << 10).for_fxc()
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
        let program = Program::new(Fragment::new(place, &source));
        if !words(&source).any(|word| word == "Thread") {
            samples.push(standalone(place.to_owned(), program));
            continue;
        }
        let (operator, threads) = collectives_in(rust).with_context(|| {
            format!("{place} has no `collectives(&Operator::<u32>::…, 64)` or the like")
        })?;
        for path in [CodePath::Portable, CodePath::Tuned] {
            let tuning = tuning(path);
            let program =
                variants::collectives(&tuning, &operator, threads).with_all(program.clone());
            samples.push(Sample { name: format!("{place} [{path:?}]"), program, tuning });
        }
    }
    Ok(samples)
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

/// A sum on the type, and the number of threads, that the call to `collectives` names.
fn collectives_in(rust: &str) -> Option<(Operator, u32)> {
    let call = rust.split_once(".collectives(")?.1.lines().next()?;
    let scalars = [("u32", Scalar::U32), ("i32", Scalar::I32), ("f32", Scalar::F32)];
    let (_, scalar) = scalars.into_iter().find(|(name, _)| call.contains(name))?;
    let threads = words(call).find_map(|word| word.parse().ok())?;
    Some((Operator::on_numbers(Operation::Sum, scalar, 1), threads))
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
        let plain = samples[0].program.fragments()[0].text();
        assert_eq!(declared(plain), ["plain", "Dot"]);
    }
}
