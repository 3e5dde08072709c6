//! Timing the sweeps.

use anyhow::Result;
use lanework_benches::cases::sweep::Point;
use lanework_benches::{Data, Timer};
use lanework_primitives::KernelCache;
use serde::Serialize;

#[derive(Serialize)]
pub struct SweepRow {
    sweep: &'static str,
    series: &'static str,
    x: usize,
    bytes: usize,
    gpu_us: f64,
}

pub fn measure(
    (kernels, timer, jobs): (&KernelCache, &Timer, usize),
    sweep: &'static str,
    points: &[Point],
) -> Result<Vec<SweepRow>> {
    let mut rows = Vec::new();
    for on_same_data in points.chunk_by(|a, b| a.n == b.n) {
        let data = timer.keeping_warm(|| Data::new(kernels.gpu(), on_same_data[0].n))??;
        for group in on_same_data.chunks(jobs) {
            let cases = timer.prepared(group, |point| point.checked(kernels, &data))?;
            for (&Point { series, x, bytes, .. }, case) in group.iter().zip(cases) {
                let gpu_us = timer.quick_gpu_time(&case)?.as_nanos() as f64 / 1e3;
                println!(
                    "{sweep:9} {x:>9} {series:32} {gpu_us:>8.1} {:>8.0} GB/s",
                    bytes as f64 / gpu_us / 1e3
                );
                rows.push(SweepRow { sweep, series, x, bytes, gpu_us });
            }
        }
    }
    Ok(rows)
}
