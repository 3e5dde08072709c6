//! The manual's snippets are tested, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")
}

/// Each page's path from `docs`, and its text.
fn pages() -> Vec<(String, String)> {
    let names = |folder: &str| {
        let entries = fs::read_dir(docs().join(folder)).unwrap();
        let name = |entry: fs::DirEntry| format!("{folder}{}", entry.file_name().display());
        entries.flatten().map(name).collect::<Vec<_>>()
    };
    let pages = [names(""), names("../")].concat().into_iter().filter(|name| name.ends_with(".md"));
    pages.map(|name| (name.clone(), fs::read_to_string(docs().join(name)).unwrap())).collect()
}

#[test]
fn every_rust_snippet_is_run() {
    let tested = fs::read_to_string(docs().join("lib.rs")).unwrap();
    for (name, text) in pages() {
        assert!(!text.contains("```rust,"), "{name} has a snippet that does not run");
        let is_tested = tested.contains(&format!("include_str!(\"{name}\")"));
        assert!(is_tested || !text.contains("```rust"), "add {name} to docs/lib.rs");
    }
}

#[test]
fn every_local_link_leads_to_a_file() {
    for (name, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.is_empty() && !link.contains("://")) {
            assert!(docs().join(&name).with_file_name(link).exists(), "{name} links to {link}");
        }
    }
}
