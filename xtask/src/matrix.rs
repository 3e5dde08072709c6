//! `test --matrix`: the suite on every driver and kind of device that runs without a GPU.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, Built, Run, cargo, command};
use crate::suite::{self, LAYER_PACKAGES, ONE_AT_A_TIME};
use crate::test_log::Tally;
use crate::{install, watchdog};

pub const PACKAGES: &[&str] = &[
    "mesa-vulkan-drivers",
    "libvulkan1",
    "vulkan-validationlayers",
    "libegl1",
    "libegl-mesa0",
    "libgl1-mesa-dri",
    "chromium",
];

const WGPU_30: &str = "--no-default-features --features wgpu30,lanework-primitives/profiler";

/// The rows that differ most from the one that `test` runs on, and quick tests that between them call
/// every primitive.
const SAMPLE_ROWS: [&str; 3] =
    ["lavapipe, subgroups of 4", "OpenGL on llvmpipe", "validation layers"];
const SAMPLE_TESTS: [&str; 15] = [
    "fused::a_filter_is_a_circular_convolution",
    "tables::every_column_moves_in_one_call",
    "by_key::run_lengths",
    "by_key::scan_and_reduce_by_key_keep_the_order",
    "elementwise::any_pod_moves_and_bad_indices_are_harmless",
    "grids::a_grid_can_come_from_the_gpu",
    "large::chunks_join_up_at_any_length_and_offset",
    "readback::a_read_can_be_waited_for_awaited_or_tried",
    "scan::stalls_change_no_result",
    "scopes::scopes_nest_across_encoders_and_submits",
    "segmented::offsets_and_rows_keep_the_order",
    "several::each_gives_what_it_would_alone",
    "sort::equal_keys_keep_their_order",
    "sort::a_bit_range_and_indices",
    "textures::one_kernel_stores_a_texture_and_the_next_samples_it",
];

struct Row {
    name: &'static str,
    is_on_wgpu_30: bool,
    /// Part of the name that the adapter must have.
    adapter: String,
    environment: Vec<(&'static str, String)>,
    /// Whether it runs every built-in operator on every type, and every short FFT. That tests a shader compiler, takes a
    /// third of the time, and is left out of the rows that share theirs with another.
    all_operators: bool,
}

/// Runs the tests that have one of the `filters` in their name, or all if there is none, on every row.
pub fn run(filters: &[String]) -> Result<()> {
    let (rows, on_31) = (rows()?, build_on_wgpu_31()?);
    let on_30 = suite::build_layers(&mut cargo(&format!(
        "test --no-run --tests {WGPU_30} {LAYER_PACKAGES}"
    )))?;
    run_rows(&rows, |row| row.run(if row.is_on_wgpu_30 { &on_30 } else { &on_31 }, filters))
}

pub fn run_sample() -> Result<()> {
    let (mut rows, programs) = (rows()?, build_on_wgpu_31()?);
    rows.retain(|row| SAMPLE_ROWS.contains(&row.name));
    ensure!(rows.len() == SAMPLE_ROWS.len(), "the matrix lacks one of {SAMPLE_ROWS:?}");
    let lists = programs.iter().map(|program| command(&program.path, "--list").read());
    suite::require_listed(SAMPLE_TESTS.into_iter(), &lists.collect::<Result<String>>()?)?;
    run_rows(&rows, |row| row.run(&programs, &SAMPLE_TESTS))
}

fn build_on_wgpu_31() -> Result<Vec<Built>> {
    suite::build_layers(&mut cargo("test --no-run --tests --workspace"))
}

fn rows() -> Result<Vec<Row>> {
    install::packages(PACKAGES, "the software drivers and the Vulkan validation layers")?;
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
    let on_lavapipe = |name, bits: &str, extra: &[(&'static str, &str)]| {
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
            is_on_wgpu_30: false,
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
    Ok(vec![
        on_lavapipe("lavapipe, subgroups of 8", "256", &[]),
        Row {
            name: "SwiftShader",
            is_on_wgpu_30: false,
            adapter: "SwiftShader".into(),
            environment: vulkan(&swiftshader),
            all_operators: true,
        },
        on_lavapipe("lavapipe, subgroups of 4", "128", &tuned_only),
        on_lavapipe("lavapipe, subgroups of 16", "512", &tuned_only),
        Row {
            name: "OpenGL on llvmpipe",
            is_on_wgpu_30: false,
            adapter: "llvmpipe".into(),
            environment: vec![
                ("WGPU_BACKEND", "gl".into()),
                ("LIBGL_ALWAYS_SOFTWARE", "1".into()),
                (ONE_AT_A_TIME.0, ONE_AT_A_TIME.1.into()),
            ],
            all_operators: true,
        },
        on_lavapipe("default limits, no feature", "256", &[("LANEWORK_TEST_DEVICE", "default")]),
        on_lavapipe("tiny limits", "256", &[("LANEWORK_TEST_DEVICE", "tiny")]),
        on_lavapipe("validation layers", "256", &validation),
        Row { is_on_wgpu_30: true, ..on_lavapipe("wgpu 30", "256", &[]) },
    ])
}

/// A software driver compiles on one thread, so rows run side by side.
fn run_rows(rows: &[Row], run: impl Fn(&Row) -> Result<u32> + Sync) -> Result<()> {
    let (waiting, failed) = (Mutex::new(rows.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("a row panicked").next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(row) = next() {
                    let (start, outcome) = (Instant::now(), run(row));
                    let verdict = outcome
                        .as_ref()
                        .map_or("FAILED".to_owned(), |passed| format!("ok, {passed} tests"));
                    println!("{:28} {verdict:16} {:4} s", row.name, start.elapsed().as_secs());
                    if let Err(error) = outcome {
                        eprintln!("On the row `{}`: {error:#}", row.name);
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

impl Row {
    /// Returns how many tests passed.
    fn run(&self, programs: &[Built], filters: &[impl AsRef<OsStr>]) -> Result<u32> {
        let mut passed = 0;
        for program in programs {
            let mut tests = command(&program.path, "");
            tests.args(filters).env("RUST_TEST_THREADS", "2");
            tests.env("WGPU_ADAPTER_NAME", &self.adapter).envs(self.environment.iter().cloned());
            if !self.all_operators && filters.is_empty() {
                tests.args(["--skip", "folds::operators_on_", "--skip", "every_length_to_300"]);
            }
            let log = watchdog::run(&mut tests)?;
            let count = Tally::of(&log).passed;
            if count > 0 && self.environment.iter().any(|(key, _)| *key == "VK_INSTANCE_LAYERS") {
                check_validation(&log).with_context(|| format!("in the {} tests", program.name))?;
            }
            passed += count;
        }
        ensure!(passed > 0, "no test has that in its name");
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
