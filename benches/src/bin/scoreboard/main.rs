//! Times lanework's cases, and writes them with its peers' figures to scoreboard.json.

mod peers;
mod sweeps;
mod tuning;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use lanework_benches::cases::sweep::SWEEPS;
use lanework_benches::cases::{self, Case, Kind};
use lanework_benches::{Data, Timer, largest_size};
use lanework_primitives::{CodePath, Gpu, KernelCache, Profiler};
use serde::{Deserialize, Serialize};

use peers::Peer;
use tuning::retuned;

const SIZES: [usize; 8] =
    [1 << 10, 1 << 16, 1 << 20, 1 << 22, 1 << 24, 1 << 26, 1 << 27, 100_000_007];

#[derive(Parser)]
#[command(args_override_self = true)]
struct Arguments {
    /// Where scoreboard.json goes.
    folder: PathBuf,
    /// Programs that time other libraries; see peers.rs.
    #[arg(long)]
    peer: Vec<PathBuf>,
    /// The default is each case's own, and with no `--cases`, the standard ones for the headline cases.
    #[arg(long, value_delimiter = ',')]
    sizes: Vec<usize>,
    /// Cases, or the sweeps `widths`, `bins`, `elements` and `lengths`. The default is the headline cases
    /// at every size, all the others at one, and unless there are `--sizes`, every sweep.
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
    let (kernels, largest) = (KernelCache::new(&gpu), largest_size(&gpu));
    let is_everything = arguments.cases.is_empty() && arguments.sizes.is_empty();
    let mut sweeps = SWEEPS.to_vec();
    sweeps.retain(|(name, _)| is_everything || arguments.cases.iter().any(|case| case == name));
    for name in arguments.cases.iter().filter(|case| sweeps.iter().all(|(name, _)| name != case)) {
        cases::named(&gpu, name)?;
    }
    let has_own_sizes = arguments.sizes.is_empty();
    if has_own_sizes {
        arguments.sizes =
            SIZES.into_iter().filter(|&size| size < largest).chain([largest]).collect();
    }
    // The largest go first, since the peers' compiler would disturb the wall time of the small.
    arguments.sizes.sort_unstable_by(|a, b| b.cmp(a));
    let mut about = vec![format!("{gpu}, driver {}", gpu.info().driver_info)];
    println!("{}", about[0]);

    let trials = |&n| Ok((n, trials(&kernels, &arguments, n, has_own_sizes)?));
    let trials = arguments.sizes.iter().map(trials);
    let trials = trials.collect::<Result<Vec<_>>>()?;
    let names = || trials.iter().flat_map(|(n, all)| all.iter().map(move |trial| (n, trial)));
    let wanted: Vec<_> = names().map(|(n, trial)| format!("{}@{n}", trial.name)).collect();
    let baselines: BTreeMap<_, _> =
        names().filter_map(|(_, trial)| Some((trial.name.clone(), trial.baseline?))).collect();
    let peers = arguments.peer.iter().map(|peer| Peer::start(peer, &wanted));
    let peers = peers.collect::<Result<Vec<_>>>()?;

    let (timer, mut rows, mut swept) = (Timer::new(&gpu)?, Vec::new(), Vec::new());
    for (n, trials) in trials.into_iter().filter(|(_, trials)| !trials.is_empty()) {
        rows.extend(measure((&gpu, &timer), &arguments, &trials, n)?);
    }
    let rig = arguments.tuning.last().map_or(Ok(kernels.clone()), |it| retuned(&kernels, it))?;
    for (name, points) in sweeps {
        swept.extend(sweeps::measure(
            (&rig, &timer, arguments.jobs.get()),
            name,
            &points(largest),
        )?);
    }
    drop((rig, timer, kernels, gpu));
    // What has been measured is written even if a peer fails.
    let outcomes = Vec::from_iter(peers.into_iter().map(|peer| peer.finish(&mut rows, &mut about)));

    std::fs::create_dir_all(&arguments.folder)?;
    let write = |name, text: String| std::fs::write(arguments.folder.join(name), text + "\n");
    write("scoreboard.json", json_lines(&rows)?)?;
    write("sweep.json", json_lines(&swept)?)?;
    write("baselines.json", serde_json::to_string_pretty(&baselines)?)?;
    write("adapter.txt", about.join("\n"))?;
    outcomes.into_iter().collect()
}

fn json_lines(rows: &[impl Serialize]) -> Result<String> {
    let lines = rows.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    Ok(format!("[\n{}\n]", lines.join(",\n")))
}

/// A case, on the cache that has its code path and tuning.
struct Trial {
    name: String,
    kind: Kind,
    baseline: Option<&'static str>,
    kernels: KernelCache,
}

fn measure(
    (gpu, timer): (&Gpu, &Timer),
    arguments: &Arguments,
    trials: &[Trial],
    n: usize,
) -> Result<Vec<Row>> {
    let (data, mut rows) = (timer.keeping_warm(|| Data::new(gpu, n))??, Vec::new());
    // A trial of the tuning is for its speed. The tests see to it that tuning changes no result.
    let prepare = if arguments.tuning.is_empty() { Kind::checked } else { Kind::built };
    for group in trials.chunks(arguments.jobs.get()) {
        let cases = timer.prepared(group, |trial| prepare(&trial.kind, &trial.kernels, &data))?;
        for (trial, case) in group.iter().zip(cases) {
            rows.push(shown(timed(timer, trial, &case, n)?));
            if arguments.profile {
                print_profile(gpu, &case)?;
            }
        }
    }
    Ok(rows)
}

fn trials(
    kernels: &KernelCache,
    arguments: &Arguments,
    n: usize,
    has_own_sizes: bool,
) -> Result<Vec<Trial>> {
    let largest = arguments.sizes[0];
    let is_its_size = |kind: &Kind| {
        n == kind.size.filter(|_| has_own_sizes).map_or(largest, |size| size.min(largest))
    };
    let is_wanted = |kind: &Kind| match arguments.cases.is_empty() {
        true => kind.is_headline || is_its_size(kind),
        false => {
            arguments.cases.iter().any(|name| name == kind.name)
                && (is_its_size(kind) || !has_own_sizes)
        }
    };
    let mut trials = Vec::new();
    for kind in cases::all(kernels.gpu()).filter(|kind| is_wanted(kind) && n >= kind.least_size) {
        let mut add = |suffix: &str, kernels| {
            let baseline = if suffix.is_empty() { kind.baseline } else { Some(kind.name) };
            trials.push(Trial { name: format!("{}{suffix}", kind.name), kind, baseline, kernels })
        };
        add("", kernels.clone());
        if is_its_size(&kind)
            && arguments.cases.is_empty()
            && kind.is_headline
            && kind.name != "copy"
        {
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
    println!("{:9} {:>9} {:32} {gpu:>8} {wall:>8}", row.library, row.n, row.case);
    row
}
