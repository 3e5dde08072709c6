//! The layers below the primitives, where a browser differs most from a native driver.

use anyhow::{Result, ensure};
use lanework_primitives::{Error, Gpu, Iota, KernelCache, Profiler, ReadError, wgpu};

pub async fn readback(gpu: &Gpu) -> Result<()> {
    let (numbers, count) = (gpu.upload(&[1u16, 2, 3, 4, 5])?, gpu.upload(&[2u32])?);
    let (tail, counted) = (gpu.read(numbers.slice(2..)?)?, gpu.read(numbers.counted(&count)?)?);
    let found = (counted.await?, tail.await?);
    ensure!(found == (vec![1, 2], vec![3, 4, 5]), "two reads at once gave {found:?}");

    expect(gpu.read(&numbers)?.wait(), ReadError::CannotBlock)?;

    let mut dropped = gpu.device().create_command_encoder(&Default::default());
    let read = gpu.recorder(&mut dropped).read(&numbers)?;
    drop(dropped);
    expect(read.await, ReadError::Dropped)?;

    // The browser maps the staging buffer all the same, with an earlier read's data in it.
    let scope = gpu.device().push_error_scope(wgpu::ErrorFilter::Validation);
    let read = gpu.run(|rec| {
        rec.encoder().pop_debug_group();
        rec.read(&numbers)
    })?;
    ensure!(scope.pop().await.is_some(), "the browser took an invalid command");
    expect(read.await, ReadError::SubmitFailed)
}

fn expect(read: Result<Vec<u16>, Error>, expected: ReadError) -> Result<()> {
    let is_expected = matches!(read, Err(Error::Read(found)) if found == expected);
    ensure!(is_expected, "a read gave {read:?}, not {expected:?}");
    Ok(())
}

pub async fn profiler(kernels: &KernelCache) -> Result<()> {
    let gpu = kernels.gpu();
    let iota = kernels.build(Iota::new).await?;
    let (profiler, output) = (Profiler::new(gpu)?, gpu.zeroed(1 << 18)?);
    // The second frame reuses the first one's queries.
    for _ in 0..2 {
        gpu.run(|rec| {
            rec.set_observer(&profiler);
            let _scope = profiler.scope("frame");
            iota.record(rec, &output, 0)?;
            iota.record(rec, &output, 1)
        })?;
        let profile = profiler.end_frame().await?;
        let timed = profile.passes().filter(|pass| pass.duration().is_some()).count();
        let is_nested = matches!(profile.spans(), [frame] if frame.label() == "frame");
        ensure!(is_nested && timed == 2, "expected a frame of two timed passes:\n{profile}");
    }
    Ok(())
}
