//! The `fft` cases, on GPU timestamps, beside a copy kernel; and then the same rows by rustfft, on one core.

use criterion::{BenchmarkId, Criterion, Throughput};
use lanework_primitives::Gpu;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex32;

fn main() -> anyhow::Result<()> {
    lanework_benches::run_criterion("fft")?;

    let words = lanework_benches::largest_size(&Gpu::new_blocking()?) >> 7;
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("fft");
    for len in [256, 1000, 1009, 1024, 4096, 1 << 16].into_iter().filter(|&len| 2 * len <= words) {
        let fft = FftPlanner::new().plan_fft_forward(len);
        let input = Vec::from_iter((0..words / 2 / len * len).map(|at| Complex32::cis(at as f32)));
        let (mut output, mut scratch) =
            (input.clone(), vec![Complex32::ZERO; fft.get_immutable_scratch_len()]);
        group.throughput(Throughput::Bytes(4 * words as u64));
        group.bench_function(BenchmarkId::new(format!("rustfft_{len}"), words), |bencher| {
            bencher.iter(|| fft.process_immutable_with_scratch(&input, &mut output, &mut scratch));
        });
    }
    group.finish();
    Ok(())
}
