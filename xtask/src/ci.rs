//! `ci`: everything that a change must pass, two steps at a time.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::compilers::Selection;
use crate::shell::{Run, cargo, command};
use crate::{
    api, bevy, compilers, consumers, dx12, examples, features, install, lint, matrix, test_log, web,
};

#[derive(clap::Args)]
pub struct Options {
    /// Run every check whole, and the slow ones too.
    #[arg(long)]
    full: bool,
    /// Run only this step.
    #[arg(long)]
    step: Option<Step>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Step {
    Format,
    Packages,
    Tests,
    Clippy,
    Api,
    Examples,
    Matrix,
    Browser,
    Compilers,
    Dx12,
    Features,
    Install,
    Egui,
    Bevy,
    Lampshade,
}

/// Steps that build in one folder are in one sequence, since cargo would make them take turns anyway.
const ALWAYS: [&[Step]; 2] = [
    &[Step::Format, Step::Tests, Step::Clippy, Step::Api, Step::Examples, Step::Matrix],
    &[Step::Packages, Step::Browser, Step::Compilers],
];
const ONLY_IN_FULL: [&[Step]; 4] = [
    &[Step::Dx12],
    &[Step::Bevy],
    &[Step::Features, Step::Install, Step::Egui],
    &[Step::Lampshade],
];

/// Every step has stretches on one thread or on the network, which a second fills.
const AT_ONCE: usize = 2;

struct Report {
    name: String,
    seconds: u64,
    outcome: Result<()>,
}

pub fn run(Options { full, step }: Options) -> Result<()> {
    if let Some(step) = step {
        return step.run(full);
    }
    // Asked for now, since building the tests may replace the file.
    let (xtask, start) = (std::env::current_exe()?, Instant::now());
    let waiting = Mutex::new(ALWAYS.iter().chain(ONLY_IN_FULL.iter().filter(|_| full)));
    let next = || waiting.lock().expect("a step panicked").next();
    let test_count = Mutex::new(String::new());
    let work = || {
        let steps = std::iter::from_fn(next).flat_map(|sequence| sequence.iter());
        steps.map(|step| step.report(&xtask, full, &test_count)).collect::<Vec<_>>()
    };
    let reports: Vec<_> = std::thread::scope(|scope| {
        let workers = [(); AT_ONCE].map(|()| scope.spawn(work));
        workers.into_iter().flat_map(|worker| worker.join().expect("a step panicked")).collect()
    });

    println!("\nEach step shared the machine with another:");
    reports.iter().for_each(Report::print);
    println!("== all: {} s\n{}", start.elapsed().as_secs(), test_count.into_inner()?);
    let flag = if full { " --full" } else { "" };
    let failure = |Report { name, outcome, .. }: &Report| {
        let error = outcome.as_ref().err()?;
        Some(format!("\n{name}: {error:#}\n    to repeat it: cargo xtask ci{flag} --step {name}"))
    };
    let failures: String = reports.iter().filter_map(failure).collect();
    ensure!(failures.is_empty(), "these steps failed:{failures}");
    Ok(())
}

impl Step {
    fn run(self, full: bool) -> Result<()> {
        match self {
            Self::Format => lint::format(),
            Self::Packages => install::packages(
                &[matrix::PACKAGES, compilers::PACKAGES].concat(),
                "the software drivers, Chromium and Wine",
            ),
            Self::Tests => cargo("xtask test").run(),
            Self::Clippy => lint::clippy(),
            Self::Api => api::run(false),
            Self::Examples => examples::run(),
            Self::Matrix if full => matrix::run(&[]),
            Self::Matrix => matrix::run_sample(),
            Self::Browser if full => web::run().and_then(|()| web::check_on_wgpu_30()),
            Self::Browser => web::run(),
            Self::Compilers => compilers::run(&Selection { only: None, sample: !full }),
            Self::Dx12 => dx12::run(&[]),
            Self::Features => features::run(),
            Self::Install => consumers::run(),
            Self::Egui => examples::run_egui_host(),
            Self::Bevy => bevy::run(),
            Self::Lampshade => lint::clippy_on_lampshade(),
        }
    }

    fn report(self, xtask: &Path, full: bool, test_count: &Mutex<String>) -> Report {
        let name = self.to_possible_value().expect("no step is hidden").get_name().to_owned();
        let start = Instant::now();
        let outcome = match self {
            // It may ask for the user's leave, so it keeps the terminal.
            Self::Packages => self.run(full),
            _ => run_apart(xtask, &name, full, |line| match self {
                Self::Tests if line.starts_with(test_log::RESULT) => {
                    line.clone_into(&mut test_count.lock().expect("a step panicked"));
                }
                _ => println!("[{name}] {line}"),
            }),
        };
        let report = Report { name, seconds: start.elapsed().as_secs(), outcome };
        report.print();
        report
    }
}

/// Runs a step in a process of its own, so that its lines can be told from the other step's.
fn run_apart(xtask: &Path, step: &str, full: bool, on_line: impl Fn(&str)) -> Result<()> {
    let (reader, writer) = std::io::pipe()?;
    let mut child = command(xtask, &format!("ci --step {step}"))
        .args(full.then_some("--full"))
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let mut first_error = None;
    for line in BufReader::new(reader).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        on_line(&line);
        first_error = first_error.or_else(|| line.strip_prefix("error: ").map(str::to_owned));
    }
    let status = child.wait()?;
    ensure!(status.success(), "{}", first_error.unwrap_or_else(|| status.to_string()));
    Ok(())
}

impl Report {
    fn print(&self) {
        let verdict = if self.outcome.is_ok() { "ok" } else { "FAILED" };
        println!("== {}: {verdict}, {} s", self.name, self.seconds);
    }
}
