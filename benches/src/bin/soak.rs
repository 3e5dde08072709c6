//! Random operations on several threads, each checked, while a second process loads the card: `soak [OPERATIONS]`.
//!
//! The second process takes time slices in the middle of a single pass, which is how real stalls come about.

use std::fmt;
use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use lanework_benches::{Data, cases, largest_size};
use lanework_primitives::{CodePath, Gpu, KernelCache, wgpu};
use lanework_recipes::engine::{SPINS, TWO_PASS_BYTES};

/// They share one device and its pools, and keep the card busy while others check their results.
const THREADS: usize = 12;

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let operations: usize = match std::env::args().nth(1).as_deref() {
        Some("--load") => return load(&gpu),
        count => count.map_or(Ok(10_000), str::parse)?,
    };
    let mut loader =
        Command::new(std::env::current_exe()?).arg("--load").stdin(Stdio::piped()).spawn()?;
    soak(&gpu, operations)?;
    ensure!(loader.try_wait()?.is_none(), "the second process stopped early");
    drop(loader.stdin.take());
    loader.wait()?;
    Ok(())
}

/// Scans until its input closes.
fn load(gpu: &Gpu) -> Result<()> {
    std::thread::spawn(|| {
        let _ = std::io::stdin().read(&mut [0]);
        std::process::exit(0)
    });
    let scan = cases::named(gpu, "scan")?;
    let scan = scan.checked(&KernelCache::new(gpu), &Data::new(gpu, largest_size(gpu) / 4)?)?;
    loop {
        gpu.run(|rec| (0..8).try_for_each(|_| (scan.record)(rec)))?;
        gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    }
}

fn soak(gpu: &Gpu, operations: usize) -> Result<()> {
    let kernels = KernelCache::new(gpu);
    // A low threshold and no patience make single passes of small inputs, and many fallbacks.
    let mut hasty = kernels.tuning().clone();
    hasty.set(&TWO_PASS_BYTES, 256 << 10).set(&SPINS, 4);
    let rigs = [kernels.with_tuning(hasty)?, kernels.with_code_path(CodePath::Portable)?, kernels];
    // A long FFT would be compiled afresh for each size.
    let kinds: Vec<_> =
        cases::all(gpu).filter(|kind| kind.family != "fft" || kind.name == "fft_256").collect();
    let largest = largest_size(gpu) / 32;

    // This compiles everything, and fills the pools.
    let warming = Data::new(gpu, largest)?;
    let all = Vec::from_iter(kinds.iter().flat_map(|kind| rigs.iter().map(move |rig| (kind, rig))));
    on_threads(&all, |(kind, rig)| kind.checked(rig, &warming).map(drop))?;
    drop(warming);
    let warmed = Memory::measure(gpu)?;
    println!("{} kinds of operation are right on {largest} items; {warmed}", kinds.len());

    let mut rng = fastrand::Rng::with_seed(1);
    let random = Vec::from_iter((0..operations).map(|_| {
        // Every order of size is as likely as any other.
        let len = (largest as f64).powf(rng.f64().sqrt()) as usize + 64;
        (all[rng.usize(..all.len())], len.min(largest))
    }));
    let mut done = 0;
    for round in random.chunks(operations.div_ceil(5).max(1)) {
        on_threads(round, |&((kind, rig), len)| {
            kind.checked(rig, &Data::new(gpu, len)?).map(drop)
        })?;
        done += round.len();
        let memory = Memory::measure(gpu)?;
        println!("{done} right; {memory}");
        // How full the pools get depends on which operations happen to meet.
        ensure!(memory.pooled <= 2 * warmed.pooled, "the pools grew");
        ensure!(memory.kept <= warmed.kept + warmed.kept / 10, "memory grew");
    }
    Ok(())
}

/// Runs `check` on each job, until one fails.
fn on_threads<T: Sync>(jobs: &[T], check: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut own = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Relaxed)));
        own.try_for_each(&check).inspect_err(|_| next.store(jobs.len(), Relaxed))
    };
    std::thread::scope(|scope| {
        let threads = [(); THREADS].map(|()| scope.spawn(work));
        threads.into_iter().try_for_each(|thread| thread.join().expect("a check panicked"))
    })
}

/// Bytes on an idle GPU.
struct Memory {
    pooled: u64,
    kept: u64,
}

impl Memory {
    /// Empties the pools, to tell their bytes from the rest.
    fn measure(gpu: &Gpu) -> Result<Self> {
        let allocated = || -> Result<u64> {
            gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
            let report = gpu.device().generate_allocator_report();
            Ok(report.map_or(0, |report| report.total_allocated_bytes))
        };
        let before = allocated()?;
        gpu.trim();
        let kept = allocated()?;
        Ok(Self { pooled: before.saturating_sub(kept), kept })
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} KiB in pools, and {} KiB besides", self.pooled >> 10, self.kept >> 10)
    }
}
