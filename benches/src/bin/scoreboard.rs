//! Times lanework's cases, and writes them with its peers' figures to scoreboard.json.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use lanework_benches::cases::{self, Case, Kind};
use lanework_benches::{Data, Timer, largest_size};
use lanework_primitives::{CodePath, Gpu, KernelCache, Profiler};
use serde::{Deserialize, Serialize};

const SIZES: [usize; 7] = [1 << 10, 1 << 16, 1 << 20, 1 << 24, 1 << 26, 1 << 27, 100_000_007];

#[derive(Parser)]
#[command(args_override_self = true)]
struct Arguments {
    /// Where scoreboard.json goes.
    folder: PathBuf,
    /// Programs that take sizes and print rows, one JSON object a line.
    #[arg(long)]
    peer: Vec<PathBuf>,
    /// The default is every standard size that suits the adapter.
    #[arg(long, value_delimiter = ',')]
    sizes: Vec<usize>,
    /// The default is the headline cases at every size, and all the others at the largest.
    #[arg(long, value_delimiter = ',')]
    cases: Vec<String>,
    /// Try other values of knobs, such as `threads=128,rounds=3`. May be repeated.
    #[arg(long)]
    tuning: Vec<String>,
    /// How many cases to build and check at once. Each takes up to 3 GiB of the GPU's memory.
    #[arg(long, default_value = "1")]
    jobs: NonZeroUsize,
    /// Print each case's profile too.
    #[arg(long)]
    profile: bool,
}

#[derive(Serialize, Deserialize)]
struct Row {
    case: String,
    n: usize,
    library: String,
    gpu_us: Option<f64>,
    wall_us: Option<f64>,
}

fn main() -> Result<()> {
    let mut arguments = Arguments::parse();
    let gpu = Gpu::new_blocking()?;
    if arguments.sizes.is_empty() {
        arguments.sizes = SIZES.into_iter().filter(|&size| size <= largest_size(&gpu)).collect();
    }
    let adapter = format!("{gpu}, driver {}", gpu.info().driver_info);
    println!("{adapter}");

    let mut rows = measure(&gpu, &arguments)?;
    drop(gpu);
    for peer in &arguments.peer {
        let sizes = arguments.sizes.iter().map(usize::to_string);
        let output = std::process::Command::new(peer)
            .args(sizes)
            .stderr(std::process::Stdio::inherit())
            .output()?;
        anyhow::ensure!(output.status.success(), "{} failed", peer.display());
        for line in String::from_utf8(output.stdout)?.lines() {
            rows.push(shown(serde_json::from_str(line)?));
        }
    }
    let lines = rows.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    std::fs::create_dir_all(&arguments.folder)?;
    std::fs::write(
        arguments.folder.join("scoreboard.json"),
        format!("[\n{}\n]\n", lines.join(",\n")),
    )?;
    Ok(std::fs::write(arguments.folder.join("adapter.txt"), adapter + "\n")?)
}

/// A case, on the cache that has its code path and tuning.
struct Trial {
    name: String,
    kind: Kind,
    kernels: KernelCache,
}

fn measure(gpu: &Gpu, arguments: &Arguments) -> Result<Vec<Row>> {
    let (kernels, timer, mut rows) = (KernelCache::new(gpu), Timer::new(gpu)?, Vec::new());
    for &n in &arguments.sizes {
        let data = &timer.keeping_warm(|| Data::new(gpu, n))??;
        for group in trials(&kernels, arguments, n)?.chunks(arguments.jobs.get()) {
            // A trial of the tuning is for its speed. The tests see to it that tuning changes no result.
            let prepare = if arguments.tuning.is_empty() { Kind::checked } else { Kind::built };
            let cases = timer.keeping_warm(|| {
                std::thread::scope(|scope| {
                    let jobs = group.iter().map(|trial| {
                        scope.spawn(move || prepare(&trial.kind, &trial.kernels, data))
                    });
                    let jobs = jobs.collect::<Vec<_>>().into_iter();
                    jobs.map(|job| job.join().expect("a check panicked"))
                        .collect::<Result<Vec<_>>>()
                })
            })??;
            for (trial, case) in group.iter().zip(cases) {
                rows.push(shown(timed(&timer, trial, &case, n)?));
                if arguments.profile {
                    print_profile(gpu, &case)?;
                }
            }
        }
    }
    Ok(rows)
}

fn trials(kernels: &KernelCache, arguments: &Arguments, n: usize) -> Result<Vec<Trial>> {
    let is_largest = Some(&n) == arguments.sizes.iter().max();
    let is_wanted = |kind: &Kind| match arguments.cases.is_empty() {
        true => kind.is_headline() || is_largest,
        false => arguments.cases.iter().any(|name| name == kind.name),
    };
    let mut trials = Vec::new();
    for kind in cases::all().filter(|kind| is_wanted(kind) && n >= kind.least_size()) {
        let mut add = |suffix: &str, kernels| {
            trials.push(Trial { name: format!("{}{suffix}", kind.name), kind, kernels })
        };
        add("", kernels.clone());
        if is_largest && arguments.cases.is_empty() && kind.is_headline() && kind.name != "copy" {
            add("_portable", kernels.with_code_path(CodePath::Portable)?);
        }
        for changes in &arguments.tuning {
            add(&format!(" {changes}"), retuned(kernels, changes)?);
        }
    }
    Ok(trials)
}

fn timed(timer: &Timer, trial: &Trial, case: &Case, n: usize) -> Result<Row> {
    let on_gpu = timer.median_gpu_time(case, timer.batch_calls(case)?, &Profiler::default())?;
    let [gpu_us, wall_us] =
        [on_gpu, timer.median_wall_time(case)?].map(|time| Some(time.as_nanos() as f64 / 1e3));
    let library = if trial.kind.name == "copy" { "copy" } else { "lanework" }.to_owned();
    Ok(Row { case: trial.name.clone(), n, library, gpu_us, wall_us })
}

fn print_profile(gpu: &Gpu, case: &Case) -> Result<()> {
    let profiler = Profiler::new(gpu)?;
    gpu.run(|rec| {
        rec.set_observer(&profiler);
        (case.record)(rec)
    })?;
    println!("{}", profiler.end_frame().wait()?);
    Ok(())
}

fn shown(row: Row) -> Row {
    let [gpu, wall] =
        [row.gpu_us, row.wall_us].map(|time| time.map_or("-".into(), |time| format!("{time:.1}")));
    println!("{:9} {:>9} {:26} {gpu:>8} {wall:>8}", row.library, row.n, row.case);
    row
}

fn retuned(kernels: &KernelCache, changes: &str) -> Result<KernelCache> {
    let mut tuning = kernels.tuning().clone();
    for change in changes.split(',') {
        if change == "portable" {
            tuning = kernels.with_code_path(CodePath::Portable)?.tuning().clone();
            continue;
        }
        let (field, value) =
            change.split_once('=').context("a change is `field=number`, or `portable`")?;
        let value: u32 = value.parse()?;
        let (names, value) = match field {
            "workgroup_bytes" => {
                tuning.workgroup_bytes = value;
                continue;
            }
            "slow_compiler" => {
                tuning.has_slow_compiler = value != 0;
                continue;
            }
            "look_ahead_kib" => (&["look_ahead_bytes"][..], value.saturating_mul(1024)),
            "stream_items" => (&["reduce_items", "compact_items", "histogram_items"][..], value),
            _ => (&[field][..], value),
        };
        for name in names {
            let mut knobs =
                lanework_recipes::knobs().into_iter().chain(matmul::KNOBS.map(|it| it.1));
            let knob = knobs.find(|knob| knob.name() == *name);
            tuning.set(&knob.with_context(|| format!("`{name}` is no knob"))?, value);
        }
    }
    Ok(kernels.with_tuning(tuning)?)
}
