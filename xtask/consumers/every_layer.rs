//! A user of a kernel, a primitive and the profiler, through one dependency.

use lanework_primitives::{Gpu, Grid, KernelCache, Operator, Profiler, Reduce, Result};

const SQUARES: &str = "
    @group(0) @binding(0) var<storage, read_write> squares: array<u32>;

    @compute @workgroup_size(64)
    fn main(at: Invocation) {
        let i = thread_index(at);
        if i < squares_len() { squares[i] = i * i; }
    }";

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let (kernels, profiler) = (KernelCache::new(&gpu), Profiler::new(&gpu).unwrap_or_default());
    let (square, sum) = (kernels.kernel(SQUARES, "main")?, Reduce::new(&kernels, Operator::sum())?);
    let (squares, total) = (gpu.zeroed::<u32>(1000)?, gpu.zeroed(1)?);
    gpu.run(|rec| {
        rec.set_observer(&profiler);
        square.record(rec, &squares, Grid::over(&squares))?;
        sum.record(rec, &squares, &total)
    })?;
    assert_eq!(gpu.read(&total)?.wait()?, [(0..1000).map(|i| i * i).sum::<u32>()]);
    assert_eq!(profiler.end_frame().wait()?.is_empty(), !profiler.is_enabled());
    Ok(())
}
