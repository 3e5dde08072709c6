//! `race`: a sort, a scan and an FFT on this machine's GPU, beside one core of its CPU. Build it with `--release`.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use lanework::prelude::*;
use lanework::wgpu;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const ROW: usize = 1024;

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run() -> Outcome {
    let gpu = Compute::new()?;
    let is_software = gpu.info().device_type == wgpu::DeviceType::Cpu;
    let (len, kernels, mut rng) =
        (if is_software { 1 << 18 } else { 1 << 24 }, gpu.kernels(), fastrand::Rng::with_seed(1));
    let note = if is_software { ", which is a software driver and no GPU" } else { "" };
    println!(
        "{len} items that are already on {}{note}:\n{:24}{:>12}{:>12}",
        *gpu, "", "there", "one core"
    );

    let words = Vec::from_iter((0..len).map(|_| rng.u32(..)));
    let (input, output) = (gpu.upload(&words)?, gpu.zeroed(len)?);
    let sort = Sort::new(kernels)?;
    let time =
        on_gpu(&gpu, |rec| sort.record(rec, &input, &output, SortOptions::ascending()).map(drop))?;
    let (sorted, cpu) = on_cpu(&words, <[u32]>::sort_unstable);
    report("sort", [time, cpu], gpu.read(&output)?.wait()? == sorted)?;

    let scan = Scan::new(kernels, Operator::sum())?;
    let time = on_gpu(&gpu, |rec| scan.record(rec, &input, &output, Prefix::Inclusive).map(drop))?;
    let (sums, cpu) = on_cpu(&words, |own| {
        (1..own.len()).for_each(|at| own[at] = own[at].wrapping_add(own[at - 1]))
    });
    report("scan", [time, cpu], gpu.read(&output)?.wait()? == sums)?;

    let points =
        Vec::from_iter((0..len / 2).map(|_| Complex::new(rng.f32() - 0.5, rng.f32() - 0.5)));
    let (fft, input, output) =
        (Fft::new(kernels, Plan::forward([ROW]))?, gpu.upload(&points)?, gpu.zeroed(len / 2)?);
    let time = on_gpu(&gpu, |rec| fft.record(rec, &input, &output).map(drop))?;
    let rustfft = rustfft::FftPlanner::new().plan_fft_forward(ROW);
    let (bins, cpu) = on_cpu(&points, |own| rustfft.process(own));
    let agrees =
        gpu.read(&output)?.wait()?.iter().zip(bins).all(|(found, bin)| (found - bin).norm() < 1e-3);
    report(&format!("FFT, in rows of {ROW}"), [time, cpu], agrees)
}

/// The time of one call among several, after enough of them to wake the card.
fn on_gpu(
    gpu: &Gpu,
    record: impl Fn(&mut Recorder<'_>) -> lanework::Result<()>,
) -> Outcome<Duration> {
    const CALLS: u32 = 4;
    let (mut least, mut waking) = (Duration::MAX, None);
    while waking.is_none_or(|since: Instant| since.elapsed() < Duration::from_millis(300)) {
        let start = Instant::now();
        gpu.run(|rec| (0..CALLS).try_for_each(|_| record(rec)))?;
        gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
        least = least.min(start.elapsed() / CALLS);
        waking.get_or_insert_with(Instant::now);
    }
    Ok(least)
}

/// What `work` makes of a copy of `items`, and how long it takes.
fn on_cpu<T: Clone>(items: &[T], work: impl Fn(&mut [T])) -> (Vec<T>, Duration) {
    let (mut own, start) = (items.to_vec(), Instant::now());
    work(black_box(&mut own));
    (own, start.elapsed())
}

fn report(job: &str, [gpu, cpu]: [Duration; 2], agrees: bool) -> Outcome {
    if !agrees {
        return Err(format!("the two results of the {job} differ").into());
    }
    println!("{job:24}{gpu:>12.2?}{cpu:>12.2?}{:>10.2} times as fast", cpu.div_duration_f64(gpu));
    Ok(())
}
