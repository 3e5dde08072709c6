//! Multiplies two matrices of odd shapes, and checks the product: `cargo run -p matmul`.

use lanework_kernel::{Gpu, KernelCache, Result};
use matmul::{Matmul, Sides, exact};

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let matmul = Matmul::new(&KernelCache::new(&gpu))?;
    let sides @ Sides { m, n, k } = Sides { m: 301, n: 157, k: 203 };
    let wave =
        |len: u32, pace: f32| (0..len).map(|at| (at as f32 * pace).sin()).collect::<Vec<_>>();
    let (a, b) = (wave(m * k, 0.37), wave(k * n, 1.13));

    let (left, right, product) = (gpu.upload(&a)?, gpu.upload(&b)?, gpu.zeroed((m * n) as usize)?);
    gpu.run(|rec| matmul.record(rec, sides, [&left, &right], &product))?;

    let pairs = gpu.read(&product)?.wait()?.into_iter().zip(exact(sides, &a, &b));
    let worst = pairs.map(|(found, exact)| (f64::from(found) - exact).abs()).max_by(f64::total_cmp);
    let worst = worst.unwrap_or(0.0);
    println!("{m} x {k} times {k} x {n} on {gpu}: out by {worst:.1e} at most");
    assert!(worst < 1e-4);
    Ok(())
}
