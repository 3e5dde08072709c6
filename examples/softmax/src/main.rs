//! Turns rows of logits into probabilities, and checks them: `cargo run -p softmax`.

use lanework_kernel::{Gpu, KernelCache, Result};
use softmax::{Softmax, exact};

const ROWS: u32 = 40;
const WIDTH: u32 = 500;

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let softmax = Softmax::new(&KernelCache::new(&gpu))?;
    // `exp` of these overflows, unless the greatest is taken away first.
    let logits: Vec<_> = (0..ROWS * WIDTH).map(|at| 900.0 + 8.0 * (at as f32).sin()).collect();

    let (input, output) = (gpu.upload(&logits)?, gpu.zeroed(logits.len())?);
    gpu.run(|rec| softmax.record(rec, &input, WIDTH, &output))?;

    let expected = exact(&logits.into_iter().map(f64::from).collect::<Vec<_>>(), WIDTH);
    let pairs = gpu.read(&output)?.wait()?.into_iter().zip(expected);
    let worst =
        pairs.map(|(found, exact)| (f64::from(found) / exact - 1.0).abs()).max_by(f64::total_cmp);
    let worst = worst.unwrap_or(0.0);
    println!("{ROWS} rows of {WIDTH} on {gpu}: out by {worst:.1e} of each weight at most");
    assert!(worst < 1e-4);
    Ok(())
}
