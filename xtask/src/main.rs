//! lanework's development commands: `cargo xtask --help`.

mod api;
mod bevy;
mod bundle;
mod ci;
mod compilers;
mod consumers;
mod dx12;
mod examples;
mod features;
mod install;
mod lint;
mod matrix;
mod media;
mod microsoft;
mod programs;
mod scoreboard;
mod shell;
mod show;
mod suite;
mod test_log;
mod validate;
mod watchdog;
mod web;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// The crates whose API users get.
const PUBLISHED: [&str; 7] = [
    "lanework-shaders",
    "lanework-core",
    "lanework-kernel",
    "lanework-profiler",
    "lanework-primitives",
    "lanework-fft",
    "lanework",
];

/// The features of `lanework` that are not among its defaults, and add to its API.
const EXTRAS: [&str; 4] = ["glam034", "image", "puffin", "tracy"];

#[derive(Parser)]
#[command(name = "cargo xtask", about = "lanework's development commands")]
enum Task {
    /// Link, validate and translate every shader variant. Needs no GPU.
    ValidateShaders,
    /// Print a primitive's linked WGSL, with the file that each part is from.
    ShowShader(show::Choice),
    /// Validate the shaders, then run all tests.
    Test(Tests),
    /// Measure the lines of a text file on the GPU.
    Demo {
        /// Without one it takes Cargo.lock, and then times sort, scan and FFT beside the CPU.
        file: Option<PathBuf>,
    },
    /// Serve the page that tests and times the primitives in your browser.
    Web,
    /// Compare the public API with its listing in api/.
    CheckApi {
        /// Rewrite the listing instead.
        #[arg(long)]
        write: bool,
    },
    /// Compile every entry point's HLSL with Microsoft's DXC and FXC, under Wine.
    CheckCompilers(compilers::Selection),
    /// Build every valid combination of features.
    CheckFeatures,
    /// Build and run programs outside the checkout, against the packages and a git URL.
    CheckInstall,
    /// Run everything that a change must pass.
    Ci(ci::Options),
    /// Write target/bundle/: tests and benchmarks for a GPU machine with no Rust.
    Bundle,
    /// Time lanework against its peers, and render the table and the chart.
    Scoreboard {
        /// Render this scoreboard.json into docs/, and measure nothing.
        #[arg(long, value_name = "FILE")]
        publish: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
struct Tests {
    /// Run the suite on every software driver and kind of device instead.
    #[arg(long)]
    matrix: bool,
    /// Run the browser tests in headless Chromium instead.
    #[arg(long)]
    web: bool,
    /// Run the suite on DirectX 12 with FXC, under Wine, instead. Needs root.
    #[arg(long)]
    dx12: bool,
    /// Run only the tests with one of these in their name.
    #[arg(conflicts_with = "web")]
    filters: Vec<String>,
}

fn main() -> ExitCode {
    let done = match Task::parse() {
        Task::ValidateShaders => validate::run(&shell::root()),
        Task::ShowShader(choice) => show::run(&choice),
        Task::Test(tests) => test(tests),
        Task::Demo { file } => return demo(file).unwrap_or_else(failure),
        Task::Web => web::serve(),
        Task::CheckApi { write } => api::run(write),
        Task::CheckCompilers(selection) => compilers::run(&selection),
        Task::CheckFeatures => features::run(),
        Task::CheckInstall => consumers::run(),
        Task::Ci(options) => ci::run(options),
        Task::Bundle => bundle::run().map(drop),
        Task::Scoreboard { publish } => scoreboard::run(publish),
    };
    done.map_or_else(failure, |()| ExitCode::SUCCESS)
}

fn failure(error: anyhow::Error) -> ExitCode {
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn test(Tests { matrix, web, dx12, filters }: Tests) -> Result<()> {
    if matrix {
        matrix::run(&filters)?;
    }
    if web {
        web::run()?;
        web::check_on_wgpu_30()?;
    }
    if dx12 {
        dx12::run(&filters)?;
    }
    if !(matrix || web || dx12) {
        if filters.is_empty() {
            validate::run(&shell::root())?;
        }
        suite::run(&filters)?;
    }
    Ok(())
}

/// The example reports its own errors, so only its exit status is passed on.
fn demo(file: Option<PathBuf>) -> Result<ExitCode> {
    let also_races = file.is_none();
    let file = std::path::absolute(file.unwrap_or_else(|| shell::root().join("Cargo.lock")))?;
    if let Err(error) = std::fs::metadata(&file) {
        anyhow::bail!("cannot read {}: {error}", file.display());
    }
    install::adapter()?;
    let mut status = shell::command(shell::example("line_stats")?, "").arg(file).status()?;
    if also_races && status.success() {
        eprintln!("\nBuilding the race in release, so that the CPU has a fair chance.");
        status =
            shell::cargo("run --quiet --release --package lanework --example race").status()?;
    }
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
