//! `check-compilers`: every entry point, through the compilers behind wgpu's DirectX 12 back end.

mod grid_size;
mod hlsl;
mod tools;
mod worker;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lanework_shaders::CodePath;
use lanework_testkit::census::{Sample, census_within};
use rayon::prelude::*;

use crate::microsoft::Compiler;
use crate::{programs, shell};
use hlsl::{Hlsl, Setting};
pub use tools::PACKAGES;
use tools::Tools;
use worker::{Outcome, Verdict, Worker};

/// The most CPU time that a compiler may take over one entry point.
const TIME_LIMIT: Duration = Duration::from_secs(10);
/// The workgroup memory that DirectX 12 offers, whatever the card has.
const WORKGROUP_BYTES: u32 = 32 << 10;

#[derive(clap::Args)]
pub struct Selection {
    /// Only the entry points with this in their name, as in "long sort, u32" or "nvidia]: single_pass".
    #[arg(long, value_name = "SUBSTRING")]
    pub only: Option<String>,
    /// Only one variant of each primitive on each path, and the manual's and examples' kernels.
    #[arg(long)]
    pub sample: bool,
}

pub fn run(selection: &Selection) -> Result<()> {
    let tools = Tools::install()?;
    let programs = selection.programs()?;
    let (mut counts, mut failures, mut total) = (Vec::new(), 0, 0);
    for compiler in [Compiler::Dxc, Compiler::Fxc] {
        let entries = translate(&programs, compiler, selection)?;
        let passed = check(&tools, compiler, &entries)?;
        counts.push(format!("{}: {passed} of {}", compiler.name(), entries.len()));
        failures += entries.len() - passed;
        total += entries.len();
    }
    println!("{}", counts.join("\n"));
    ensure!(total > 0, "no entry point has that in its name");
    ensure!(failures == 0, "{failures} entry points would fail on DirectX 12");
    Ok(())
}

impl Selection {
    /// FXC gets the portable path as it is tuned for FXC. In a sample, DXC gets only what FXC does not.
    fn gives(&self, Sample { tuning, .. }: &Sample, compiler: Compiler) -> bool {
        match compiler {
            Compiler::Fxc => tuning.has_slow_compiler,
            Compiler::Dxc => !(self.sample && tuning.has_slow_compiler),
        }
    }

    fn programs(&self) -> Result<Vec<(Sample, Setting)>> {
        let mut ours = census_within(WORKGROUP_BYTES);
        if self.sample {
            // A variant's name begins with its primitive's.
            let primitive = |name: &str| name.split([',', '[']).next().map(str::to_owned);
            let mut seen = BTreeSet::new();
            ours.retain(|Sample { name, tuning, .. }| {
                seen.insert((primitive(name), tuning.path == CodePath::Tuned))
            });
        }
        // The two ways to pass a call's data differ in one line, so the tunings share them out.
        let ours = ours.into_iter().map(|sample| {
            let has_immediates = !sample.name.contains("[cpu");
            (sample, Setting { has_immediates, zeroes_workgroup_memory: false })
        });
        let users = programs::of_users(&shell::root())?.into_iter().flat_map(|sample| {
            [(true, "immediates"), (false, "a uniform")].map(|(has_immediates, way)| {
                let sample = Sample { name: format!("{}, {way}", sample.name), ..sample.clone() };
                (sample, Setting { has_immediates, zeroes_workgroup_memory: true })
            })
        });
        // Translating takes time, so what the name alone rules out is dropped first.
        let of_variant =
            self.only.as_deref().map_or("", |only| only.split(": ").next().unwrap_or(only));
        let all: Vec<_> = ours.chain(users).collect();
        let is_named = |(sample, _): &(Sample, _)| sample.name.contains(of_variant);
        Ok(if all.iter().any(is_named) { all.into_iter().filter(is_named).collect() } else { all })
    }
}

fn translate(
    programs: &[(Sample, Setting)],
    compiler: Compiler,
    selection: &Selection,
) -> Result<Vec<Hlsl>> {
    let translated: Vec<_> = programs
        .par_iter()
        .filter(|(sample, _)| selection.gives(sample, compiler))
        .map(|(sample, setting)| {
            hlsl::translate(sample, *setting, compiler).with_context(|| sample.name.clone())
        })
        .collect::<Result<_>>()?;
    let left_out = translated.iter().filter(|entries| entries.is_none()).count();
    if left_out > 0 {
        println!("Left out for {compiler:?}: {left_out} variants {}", hlsl::unavailable(compiler));
    }
    let is_selected =
        |entry: &Hlsl| selection.only.as_ref().is_none_or(|only| entry.name.contains(only));
    Ok(translated.into_iter().flatten().flatten().filter(is_selected).collect())
}

/// Prints each failure as it comes, and then the slowest. Returns how many passed.
fn check(tools: &Tools, compiler: Compiler, entries: &[Hlsl]) -> Result<usize> {
    let mut alike = HashMap::<_, Vec<&Hlsl>>::new();
    for entry in entries {
        alike.entry((&entry.source, &entry.function)).or_default().push(entry);
    }
    let mut alike: Vec<_> = alike.into_values().collect();
    // The longest first, so that no core is left alone with one at the end.
    alike.sort_by_key(|group| (Reverse(group[0].source.len()), &group[0].name));

    let compile = |worker: &mut Worker, group: &[&Hlsl]| {
        let outcome = worker.compile(group[0]).with_context(|| group[0].name.clone())?;
        if let Some(complaint) = complaint(group[0], &outcome) {
            let names: String =
                group.iter().map(|entry| format!("FAIL {compiler:?} {}\n", entry.name)).collect();
            let complaint = complaint.replace('\n', "\n     ");
            println!("{names}     {complaint}\n     in {}", worker.keep(group[0])?.display());
        }
        anyhow::Ok(outcome)
    };
    let mut results: Vec<_> = (alike.iter().par_bridge())
        .map_init(
            || Worker::new(tools, compiler),
            |worker, group| Ok((group, compile(worker, group)?)),
        )
        .collect::<Result<_>>()?;

    results.sort_by_key(|(_, outcome)| Reverse(outcome.cpu_time));
    let total: Duration = results.iter().map(|(_, outcome)| outcome.cpu_time).sum();
    println!("{compiler:?} took {total:.0?} of CPU time over {} distinct shaders", results.len());
    for (group, outcome) in results.iter().take(5) {
        println!("{:8.1} s  {}", outcome.cpu_time.as_secs_f32(), group[0].name);
    }

    let count = |is_counted: fn(&Hlsl, &Outcome) -> bool| -> usize {
        let counted = results.iter().filter(|(group, outcome)| is_counted(group[0], outcome));
        counted.map(|(group, _)| group.len()).sum()
    };
    let passed = count(|entry, outcome| complaint(entry, outcome).is_none());
    if passed < entries.len() {
        println!(
            "{compiler:?}: {} refused, {} too slow, {} misread the grid's size",
            count(|_, outcome| outcome.verdict == Verdict::Refused),
            count(|_, outcome| outcome.cpu_time > TIME_LIMIT),
            count(|entry, _| entry.misreads_grid_size_in.is_some()),
        );
    }
    Ok(passed)
}

fn complaint(entry: &Hlsl, outcome: &Outcome) -> Option<String> {
    let time = outcome.cpu_time;
    let of_compiler = match outcome.verdict {
        Verdict::Compiled if time <= TIME_LIMIT => None,
        Verdict::Compiled => Some(format!("took {time:.1?}, over the limit of {TIME_LIMIT:?}")),
        Verdict::Abandoned => {
            Some(format!("unfinished after {time:.1?}; the limit is {TIME_LIMIT:?}"))
        }
        Verdict::Refused => Some(errors_in(&outcome.message)),
    };
    let of_grid = entry.misreads_grid_size_in.as_ref().map(|function| {
        format!("`{function}` reads `num_workgroups` from a struct, and gets SV_GroupID")
    });
    of_compiler.into_iter().chain(of_grid).reduce(|first, second| format!("{first}\n{second}"))
}

/// The first few errors, without the warnings around them.
fn errors_in(message: &str) -> String {
    let errors: Vec<_> = message.lines().filter(|line| line.contains("error")).take(4).collect();
    if errors.is_empty() { format!("refused: {}", message.trim()) } else { errors.join("\n") }
}
