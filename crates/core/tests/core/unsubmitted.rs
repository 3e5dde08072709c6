//! Recordings that are thrown away must not pile up.

use std::sync::mpsc;

use lanework_core::{Error, Gpu, Recorder, Result};

use crate::device::private_gpu;
use crate::encoder;
use crate::host::on_map;

fn frame(rec: &mut Recorder<'_>) -> Result<()> {
    let (constant, scratch) = (rec.constant(&[7u32; 64])?, rec.scratch(64)?);
    rec.copy(&constant, &scratch)?;
    rec.read(&scratch).map(drop)
}

#[test]
fn memory_stays_flat_with_no_submit() {
    let ways: [fn(&Gpu); 3] = [
        |gpu| gpu.rehearse(frame).unwrap(),
        |gpu| assert!(gpu.run(|rec| frame(rec).and(Err::<(), _>(Error::OutOfMemory))).is_err()),
        |gpu| frame(&mut gpu.recorder(&mut encoder(gpu))).unwrap(),
    ];
    for throw_away in ways {
        let gpu = private_gpu();
        (0..5000).for_each(|_| throw_away(&gpu));
        // Only some backends list their allocations. The data is checked on all.
        if let Some(report) = gpu.device().generate_allocator_report() {
            assert!(report.allocations.len() < 2500, "{}", report.allocations.len());
        }
        let read = gpu.run(|rec| rec.read(&rec.constant(&[5u32])?));
        assert_eq!(read.unwrap().wait(), Ok(vec![5]));
    }
}

#[test]
fn rehearsing_and_recording_never_submit() {
    let (gpu, (sender, fired)) = (private_gpu(), mpsc::channel());
    on_map(&gpu, move || sender.send(()).unwrap());
    let mut encoder = encoder(&gpu);
    for _ in 0..1000 {
        gpu.rehearse(frame).unwrap();
        frame(&mut gpu.recorder(&mut encoder)).unwrap();
    }
    assert!(fired.try_recv().is_err());
    gpu.queue().submit([encoder.finish()]);
    assert!(fired.try_recv().is_ok());
}
