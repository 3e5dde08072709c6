//! Random operations, each checked, while a second process loads the card: `soak [OPERATIONS]`.
//!
//! The second process takes time slices in the middle of a single pass, which is how real stalls come about.

use std::io::Read;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use lanework_benches::cases::Kind;
use lanework_benches::{Data, cases, largest_size};
use lanework_primitives::{CodePath, Gpu, KernelCache};
use lanework_recipes::engine::{SPINS, TWO_PASS_BYTES};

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
        gpu.device().poll(lanework_primitives::wgpu::PollType::wait_indefinitely())?;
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
    let (mut rng, largest) = (fastrand::Rng::with_seed(1), largest_size(gpu) / 32);

    // Pools reach their full size on the largest input. The first round is on threads, to compile, and so overfills them.
    let warming = Data::new(gpu, largest)?;
    let warm = |rig, kinds: &[Kind]| {
        kinds.iter().try_for_each(|kind| kind.checked(rig, &warming).map(drop))
    };
    std::thread::scope(|scope| {
        let shares = rigs
            .iter()
            .flat_map(|rig| kinds.chunks(kinds.len().div_ceil(4)).map(move |share| (rig, share)));
        let threads =
            Vec::from_iter(shares.map(|(rig, share)| scope.spawn(move || warm(rig, share))));
        threads.into_iter().try_for_each(|thread| thread.join().expect("a check panicked"))
    })?;
    gpu.trim();
    rigs.iter().try_for_each(|rig| warm(rig, &kinds))?;
    drop(warming);
    println!("{} kinds of operation are right on {largest} items", kinds.len());

    let mut memory = Vec::new();
    for operation in 1..=operations {
        // Every order of size is as likely as any other.
        let len = (largest as f64).powf(rng.f64().sqrt()) as usize + 64;
        let (kind, rig) = (kinds[rng.usize(..kinds.len())], &rigs[rng.usize(..rigs.len())]);
        kind.checked(rig, &Data::new(gpu, len.min(largest))?)?;
        if operation % operations.div_ceil(5) == 0 {
            gpu.device().poll(lanework_primitives::wgpu::PollType::wait_indefinitely())?;
            let allocated = gpu
                .device()
                .generate_allocator_report()
                .map_or(0, |report| report.total_allocated_bytes);
            println!(
                "{operation} right; {} KiB on the GPU, {} KiB of it scratch",
                allocated >> 10,
                gpu.scratch_stats().bytes >> 10
            );
            memory.push(allocated);
        }
    }
    ensure!(
        memory.last() <= memory.first().map(|first| first + first / 10).as_ref(),
        "memory grew"
    );
    Ok(())
}
