//! A user of `lanework-fft`, without the primitives.

use lanework_fft::{Complex, Fft, Gpu, KernelCache, Plan, Result};

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let fft = Fft::new(&KernelCache::new(&gpu), Plan::forward([2]))?;
    let points = gpu.upload(&[3.0f32, 1.0].map(Complex::from))?;
    gpu.run(|rec| fft.record(rec, &points, &points))?;
    assert_eq!(gpu.read(&points)?.wait()?, [4.0, 2.0].map(Complex::from));
    Ok(())
}
