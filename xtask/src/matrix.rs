//! `test --matrix`: the suite on every driver and kind of device that runs without a GPU.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::install;
use crate::shell::{self, Built, command};
use crate::suite::ONE_AT_A_TIME;

const PACKAGES: &[&str] = &[
    "mesa-vulkan-drivers",
    "libvulkan1",
    "vulkan-validationlayers",
    "libegl1",
    "libegl-mesa0",
    "libgl1-mesa-dri",
    "chromium",
];

/// The test programs that use a device.
const LAYERS: [&str; 4] = ["core", "kernel", "profiler", "primitives"];

const WGPU_30: &str = "test --no-run --tests --no-default-features --features wgpu30,lanework-primitives/profiler \
    -p lanework-core -p lanework-kernel -p lanework-profiler -p lanework-primitives";

struct Row<'a> {
    name: &'static str,
    programs: &'a [Built],
    /// Part of the name that the adapter must have.
    adapter: String,
    environment: Vec<(&'static str, String)>,
    /// Whether it runs every built-in operator on every type. That tests a shader compiler, takes a
    /// third of the time, and is left out of the rows that share theirs with another.
    all_operators: bool,
}

pub fn run() -> Result<()> {
    install::packages(PACKAGES, "the software drivers and the Vulkan validation layers")?;
    let suite = |arguments| -> Result<Vec<Built>> {
        Ok(shell::build(&mut shell::cargo(arguments))?
            .into_iter()
            .filter(|built| built.kind == "test" && LAYERS.contains(&&*built.name))
            .collect())
    };
    let (on_31, on_30) = (suite("test --no-run --tests --workspace")?, suite(WGPU_30)?);
    let lavapipe = driver_file(Path::new("/usr/share/vulkan/icd.d"), "lvp_icd")?;
    let swiftshader = driver_file(Path::new("/usr/lib/chromium"), "vk_swiftshader_icd")?;

    let vulkan = |driver: &Path| {
        let driver = driver.display().to_string();
        vec![
            ("WGPU_BACKEND", "vulkan".to_owned()),
            ("VK_DRIVER_FILES", driver.clone()),
            ("VK_ICD_FILENAMES", driver),
        ]
    };
    let on_lavapipe = |name, programs, bits: &str, extra: &[(&'static str, &str)]| {
        // Mesa's shader cache does not tell all widths apart, so the others each get their own.
        let cache = shell::target_dir().join(format!("mesa-cache-{bits}")).display().to_string();
        let cache = (bits != "256").then_some(("MESA_SHADER_CACHE_DIR", cache.as_str()));
        let own = [("LP_NATIVE_VECTOR_WIDTH", bits)]
            .into_iter()
            .chain(cache)
            .chain(extra.iter().copied());
        let environment =
            vulkan(&lavapipe).into_iter().chain(own.map(|(key, value)| (key, value.to_owned())));
        Row {
            name,
            programs,
            // The name ends in the width, so a Mesa that ignores the variable has no adapter.
            adapter: format!("{bits} bits"),
            environment: environment.collect(),
            all_operators: bits == "256" && extra.is_empty(),
        }
    };
    let tuned_only = [("LANEWORK_TEST_PATH", "tuned")];
    let validation = [
        ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
        ("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"),
        ("VK_LOADER_DEBUG", "layer"),
    ];
    // The slowest first. The last ones find their shaders in the cache that the first fills.
    let rows = [
        on_lavapipe("lavapipe, subgroups of 8", &on_31, "256", &[]),
        Row {
            name: "SwiftShader",
            programs: &on_31,
            adapter: "SwiftShader".into(),
            environment: vulkan(&swiftshader),
            all_operators: true,
        },
        on_lavapipe("lavapipe, subgroups of 4", &on_31, "128", &tuned_only),
        on_lavapipe("lavapipe, subgroups of 16", &on_31, "512", &tuned_only),
        Row {
            name: "OpenGL on llvmpipe",
            programs: &on_31,
            adapter: "llvmpipe".into(),
            environment: vec![
                ("WGPU_BACKEND", "gl".into()),
                ("LIBGL_ALWAYS_SOFTWARE", "1".into()),
                (ONE_AT_A_TIME.0, ONE_AT_A_TIME.1.into()),
            ],
            all_operators: true,
        },
        on_lavapipe(
            "default limits, no feature",
            &on_31,
            "256",
            &[("LANEWORK_TEST_DEVICE", "default")],
        ),
        on_lavapipe("tiny limits", &on_31, "256", &[("LANEWORK_TEST_DEVICE", "tiny")]),
        on_lavapipe("validation layers", &on_31, "256", &validation),
        on_lavapipe("wgpu 30", &on_30, "256", &[]),
    ];

    // A software driver compiles on one thread, so rows run side by side.
    let (waiting, failed) = (Mutex::new(rows.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("a row panicked").next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(row) = next() {
                    let (start, outcome) = (Instant::now(), row.run());
                    let verdict = outcome
                        .as_ref()
                        .map_or("FAILED".to_owned(), |passed| format!("ok, {passed} tests"));
                    println!("{:28} {verdict:16} {:4} s", row.name, start.elapsed().as_secs());
                    if let Err(error) = outcome {
                        eprintln!("{error:#}");
                        failed.lock().expect("a row panicked").push(row.name);
                    }
                }
            });
        }
    });
    let failed = failed.into_inner()?;
    ensure!(failed.is_empty(), "these rows failed: {}", failed.join("; "));
    Ok(())
}

impl Row<'_> {
    /// Returns how many tests passed.
    fn run(&self) -> Result<u32> {
        let mut passed = 0;
        for program in self.programs {
            let mut tests = command(&program.path, "");
            tests.env("RUST_TEST_THREADS", "2");
            tests.env("WGPU_ADAPTER_NAME", &self.adapter).envs(self.environment.iter().cloned());
            if !self.all_operators {
                tests.args(["--skip", "folds::operators_on_"]);
            }
            let output = tests.output()?;
            let log = [output.stdout, output.stderr]
                .map(|text| String::from_utf8_lossy(&text).into_owned())
                .concat();
            ensure!(output.status.success(), "the {} tests failed\n{log}", program.name);
            if self.environment.iter().any(|(key, _)| *key == "VK_INSTANCE_LAYERS") {
                check_validation(&log).with_context(|| format!("in the {} tests", program.name))?;
            }
            let count =
                log.split("test result: ok. ").last().and_then(|rest| rest.split(' ').next());
            passed += count.context("no test result")?.parse::<u32>()?;
        }
        Ok(passed)
    }
}

fn check_validation(log: &str) -> Result<()> {
    let is_loaded =
        |line: &str| line.contains("Insert") && line.contains("VK_LAYER_KHRONOS_validation");
    ensure!(log.lines().any(is_loaded), "the validation layer did not load");
    let is_message =
        |line: &&str| line.contains("Validation Error") || line.contains("Validation Warning");
    let messages: Vec<_> = log.lines().filter(is_message).take(10).collect();
    ensure!(messages.is_empty(), "the validation layer spoke:\n{}", messages.join("\n"));
    Ok(())
}

fn driver_file(folder: &Path, prefix: &str) -> Result<PathBuf> {
    let mut files: Vec<_> =
        std::fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
    });
    // Where 32-bit drivers are installed too, theirs (i686) sorts first.
    files.into_iter().max().with_context(|| format!("no {prefix}*.json in {}", folder.display()))
}
