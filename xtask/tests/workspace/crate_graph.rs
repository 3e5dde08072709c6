//! The crates depend on each other as docs/architecture.md says.

use std::process::Command;

use serde_json::Value;

/// The names of each crate's dependencies, tests' left out.
fn dependencies() -> Vec<(String, Vec<String>)> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |of: &Value| of["name"].as_str().unwrap().to_owned();
    let of_package = |package: &Value| {
        let all = package["dependencies"].as_array().unwrap().iter();
        (name(package), all.filter(|dependency| dependency["kind"].is_null()).map(name).collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(of_package).collect()
}

#[test]
fn each_layer_depends_only_on_those_below_that_it_needs() {
    let expected = [
        // Only to choose the linker's naga, and only for the kernel layer.
        ("lanework-core", "shaders"),
        ("lanework-shaders", ""),
        ("lanework-recipes", "shaders"),
        ("lanework-derive", ""),
        ("lanework-kernel", "core derive shaders"),
        ("lanework-profiler", "core"),
        ("lanework-primitives", "core kernel profiler recipes"),
        ("lanework-fft-recipes", "shaders"),
        ("lanework-fft", "fft-recipes kernel"),
        ("lanework", "core fft kernel primitives profiler"),
        ("lanework-testkit", "fft-recipes recipes shaders"),
        ("lanework-benches", "fft fft-recipes primitives recipes testkit"),
        ("lanework-manual", ""),
        ("matmul", "kernel"),
        ("softmax", "kernel"),
        ("xtask", "shaders testkit"),
    ];
    let found = dependencies();
    assert_eq!(found.len(), expected.len());
    for (package, layers) in expected {
        let (_, names) = found.iter().find(|(name, _)| name == package).unwrap();
        let ours: Vec<_> = names.iter().filter_map(|name| name.strip_prefix("lanework-")).collect();
        assert_eq!(ours.join(" "), layers, "{package}");
    }
}

#[test]
fn only_core_names_wgpu() {
    for (package, names) in dependencies() {
        assert_eq!(
            names.iter().any(|name| name == "wgpu"),
            package == "lanework-core",
            "{package}"
        );
    }
}
