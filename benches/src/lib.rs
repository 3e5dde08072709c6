//! The cases that lanework is timed on, and how they are timed.

pub mod cases;
mod data;
mod timer;

use std::time::Duration;

use anyhow::Result;
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use lanework_primitives::{Gpu, KernelCache, Profiler, wgpu};

pub use data::Data;
pub use timer::{Timer, median};

/// The most `u32`s worth timing on this adapter.
pub fn largest_size(gpu: &Gpu) -> usize {
    let wanted = match gpu.info().device_type {
        wgpu::DeviceType::DiscreteGpu => 1 << 27,
        wgpu::DeviceType::Cpu => 1 << 20,
        _ => 1 << 24,
    };
    wanted.min(gpu.limits().max_storage_buffer_binding_size as usize / 4)
}

/// Benchmarks the copy kernel and every case of `family`, each checked first.
pub fn run_criterion(family: &str) -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let (kernels, timer) = (KernelCache::new(&gpu), Timer::new(&gpu)?);
    println!("{gpu}, {:?} path", kernels.code_path());

    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let mut group = criterion.benchmark_group(family);
    group.sampling_mode(SamplingMode::Flat);
    for len in [largest_size(&gpu) >> 7, largest_size(&gpu)] {
        let data = timer.keeping_warm(|| Data::new(&gpu, len))??;
        for kind in cases::all(&gpu).filter(|kind| kind.name == "copy" || kind.family == family) {
            let mut prepared = None;
            // Filtered out on the command line, a case is never built.
            group.throughput(Throughput::Bytes(4 * len as u64));
            group.bench_function(BenchmarkId::new(kind.name, len), |bencher| {
                let prepare = || timer.keeping_warm(|| kind.checked(&kernels, &data)).flatten();
                let case = prepared.get_or_insert_with(|| prepare().expect("a wrong result"));
                let batch = timer.batch_calls(case).expect("timing failed");
                bencher.iter_custom(|calls| {
                    // Whole batches, scaled to the number of calls that criterion asked for.
                    let batches = calls.div_ceil(batch.into()).min(100) as usize;
                    let times = timer
                        .gpu_times(case, (batches, batch), &Profiler::default())
                        .expect("timing failed");
                    times.iter().sum::<Duration>().mul_f64(calls as f64 / batches as f64)
                });
            });
        }
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
