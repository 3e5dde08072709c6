//! y = a * x + y, with a kernel of our own.

use lanework_kernel::{Argument, Gpu, Grid, KernelCache, Result};

const SAXPY: &str = "
    struct Params { a: f32 }
    @group(0) @binding(0) var<storage> x: array<f32>;
    @group(0) @binding(1) var<storage, read_write> y: array<f32>;

    @compute @workgroup_size(256)
    fn saxpy(at: Invocation) {
        let i = thread_index(at);
        if i < grid_len() { y[i] += params().a * x[i]; }
    }";

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let saxpy = KernelCache::new(&gpu).kernel(SAXPY, "saxpy")?;

    let (a, ramp) = (2.0f32, Vec::from_iter((0..1_000_000).map(|i| i as f32)));
    let x = gpu.upload(&ramp)?;
    let y = gpu.upload(&vec![1.0f32; ramp.len()])?;
    gpu.run(|rec| saxpy.record(rec, (&x, &y, Argument::params(&a)), Grid::over(&y)))?;

    let y = gpu.read(&y)?.wait()?;
    assert!(ramp.iter().zip(&y).all(|(x, &y)| y == a * x + 1.0));
    println!("{} values on {gpu}, starting with {:?}", y.len(), &y[..4]);
    Ok(())
}
