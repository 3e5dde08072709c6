//! The primitives, and the examples of writing one, use nothing that a user could not.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The code of each Rust file in `folder`, without its comments.
fn sources(folder: &Path, is_left_out: &dyn Fn(&Path) -> bool) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !is_left_out(&path) {
            found.extend(sources(&path, is_left_out));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            found.push((path.display().to_string(), code.collect::<Vec<_>>().join("\n")));
        }
    }
    found
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The name of each item that `code` hides.
fn hidden_in(code: &str) -> impl Iterator<Item = &str> {
    code.split("#[doc(hidden)]").skip(1).map(|rest| {
        let item =
            rest.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        let item = item.unwrap_or_default();
        let is_name =
            |word: &&str| !["pub", "fn", "mod", "type", "const", "macro_rules"].contains(word);
        if item.starts_with("pub use") { words(item).last() } else { words(item).find(is_name) }
            .unwrap()
    })
}

#[test]
fn primitives_name_no_hidden_item() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let read = |folders: &[&str]| -> Vec<_> {
        let is_left_out = |path: &Path| path.ends_with("primitives") || path.ends_with("fft");
        folders.iter().flat_map(|folder| sources(&root.join(folder), &is_left_out)).collect()
    };
    let layers = read(&["crates/core/src", "crates/kernel/src", "crates/profiler/src", "shaders"]);
    let hidden: BTreeSet<_> = layers.iter().flat_map(|(_, code)| hidden_in(code)).collect();
    assert!(["internal", "library", "link", "dispatch"].iter().all(|name| hidden.contains(name)));

    let authors = [
        "crates/primitives/src",
        "shaders/primitives",
        "crates/fft/src",
        "shaders/fft",
        "examples/matmul",
        "examples/softmax",
    ];
    for (file, code) in read(&authors) {
        assert!(!code.contains("doc(hidden)"), "{file} hides an item");
        for name in &hidden {
            let is_in_path = code.split("::").skip(1).any(|rest| words(rest).next() == Some(name));
            let is_called = code.contains(&format!(".{name}("));
            assert!(!is_in_path && !is_called, "{file} uses the hidden `{name}`");
        }
    }
}
