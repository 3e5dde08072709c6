//! Sends data to the GPU, rearranges it in a command encoder of our own, and reads it back.

use lanework_core::{Gpu, Result};

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let squares: Vec<u32> = (0..10).map(|n| n * n).collect();
    let source = gpu.upload(&squares)?;
    let rotated = gpu.zeroed::<u32>(source.len())?;
    // In real use a kernel would write this, and the host would never learn it.
    let count = gpu.upload(&[4])?;

    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut rec = gpu.recorder(&mut encoder);
    rec.copy(source.slice(3..)?, rotated.slice(..7)?)?;
    rec.copy(source.slice(..3)?, rotated.slice(7..)?)?;
    let all = rec.read(&rotated)?;
    let counted = rec.read(rotated.counted(&count)?)?;
    drop(rec);
    gpu.queue().submit([encoder.finish()]);

    // A read can be waited for, awaited on any executor, or tried each frame with `try_take`.
    let all = all.wait()?;
    let counted = pollster::block_on(counted)?;
    println!("{source:?} on {gpu}");
    println!("sent:    {squares:?}\nrotated: {all:?}\ncounted: {counted:?}");

    assert_eq!(all, [&squares[3..], &squares[..3]].concat());
    assert_eq!(counted, all[..4]);
    Ok(())
}
