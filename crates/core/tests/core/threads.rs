use lanework_core::*;

use crate::device::gpu;
use crate::{encoder, read, submit};

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(Gpu, GpuBuilder, Error, Timestamps)>();
    is_send_and_sync::<(Buffer<u8>, BufferBuilder<'_>, Lease<u8>, Readback<u8>)>();
    is_send_and_sync::<(Recorder<'_>, Slice<'_, u8>, Length<'_>)>();
};

/// Records a trip of `value` through a constant and scratch, and back to the host.
fn relay(rec: &mut Recorder<'_>, value: u32) -> Result<Readback<u32>> {
    let (constant, scratch) = (rec.constant(&[value])?, rec.scratch(1)?);
    rec.copy(&constant, &scratch)?;
    rec.read(&scratch)
}

#[test]
fn encoders_filled_on_many_threads_can_be_reversed_or_dropped() {
    let record = |value| {
        let mut encoder = encoder(gpu());
        let read = relay(&mut gpu().recorder(&mut encoder), value).unwrap();
        (value, encoder, read)
    };
    let recordings: Vec<_> =
        (0..8).map(|value| std::thread::spawn(move || record(value))).collect();
    let recordings: Vec<_> = recordings.into_iter().map(|thread| thread.join().unwrap()).collect();
    for (value, encoder, read) in recordings.into_iter().rev() {
        if value % 3 == 0 {
            drop(encoder);
            assert_refused!(read.wait(), Error::Read(ReadError::Dropped));
        } else {
            submit(gpu(), encoder);
            assert_eq!(read.wait().unwrap(), [value]);
        }
    }
}

#[test]
fn many_threads_submit_and_read_at_once() {
    std::thread::scope(|scope| {
        for thread in 0..8 {
            scope.spawn(move || {
                for value in thread * 100..thread * 100 + 25 {
                    let relayed = gpu().run(|rec| relay(rec, value)).unwrap();
                    assert_eq!(read(&gpu().upload(&[value]).unwrap()), [value]);
                    assert_eq!(pollster::block_on(relayed).unwrap(), [value]);
                }
            });
        }
    });
}
