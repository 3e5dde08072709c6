use lanework_core::{Buffer, Error, Gpu, Recorder, Result, wgpu};

use crate::device::private_gpu;
use crate::encoder;

type Record = fn(&mut Recorder<'_>, &Buffer<u32>, &Buffer<u32>) -> Result<()>;

const RECORDINGS: [Record; 6] = [
    |rec, one, _| rec.read(one).map(drop),
    |rec, _, _| rec.constant(&[1u32]).map(drop),
    |rec, _, _| rec.scratch::<u32>(1).map(drop),
    |rec, one, other| rec.copy(one, other),
    |rec, one, _| rec.clear(one),
    |rec, one, _| rec.batch("batch", None, |rec| rec.clear(one)),
];

/// Gives `test` a device and two of its buffers, and a function that destroys it. What wgpu does
/// next depends on whether a poll has freed the buffers, and on whether our pools have any.
fn on_each_device(test: impl Fn(&Gpu, [&Buffer<u32>; 2], &dyn Fn())) {
    for (is_used, is_polled) in [(false, false), (false, true), (true, false), (true, true)] {
        let gpu = private_gpu();
        let (one, other) = (gpu.upload(&[1]).unwrap(), gpu.upload(&[2]).unwrap());
        if is_used {
            gpu.reserve_scratch(&[4]).unwrap();
            assert_eq!(gpu.read(&one).unwrap().wait(), Ok(vec![1]));
        }
        test(&gpu, [&one, &other], &|| {
            gpu.device().destroy();
            if is_polled {
                gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
            }
        });
    }
}

#[test]
fn every_call_on_a_destroyed_device_is_an_error() {
    on_each_device(|gpu, [one, other], destroy| {
        destroy();
        assert_refused!(gpu.read(one), Error::Device { .. });
        assert_refused!(gpu.zeroed::<u32>(1), Error::Device { .. });
        assert_refused!(gpu.upload(&[1u32]), Error::Device { .. });
        assert_refused!(gpu.write(one, &[1]), Error::Device { .. });
        assert_refused!(gpu.reserve_scratch(&[1 << 20]), Error::Device { .. });
        assert_refused!(gpu.run(|_| Ok(())), Error::Device { .. });
        for record in RECORDINGS {
            assert_refused!(gpu.run(|rec| record(rec, one, other)), Error::Device { .. });
            assert_refused!(gpu.rehearse(|rec| record(rec, one, other)), Error::Device { .. });
            let mut encoder = encoder(gpu);
            assert_refused!(
                record(&mut gpu.recorder(&mut encoder), one, other),
                Error::Device { .. }
            );
            gpu.queue().submit([encoder.finish()]);
        }
        gpu.trim();
    });
}

#[test]
fn a_device_destroyed_during_a_run_fails_it() {
    on_each_device(|gpu, [one, other], destroy| {
        let run = gpu.run(|rec| {
            destroy();
            RECORDINGS.iter().for_each(|record| _ = record(rec, one, other));
            Ok(())
        });
        assert_refused!(run, Error::Device { .. });
    });
}

#[test]
fn a_device_destroyed_while_the_host_records_fails_its_reads() {
    on_each_device(|gpu, [one, other], destroy| {
        let mut encoder = encoder(gpu);
        let mut rec = gpu.recorder(&mut encoder);
        destroy();
        let read = rec.read(one);
        RECORDINGS.iter().for_each(|record| _ = record(&mut rec, one, other));
        drop(rec);
        gpu.queue().submit([encoder.finish()]);
        assert_refused!(read.and_then(|read| read.wait()), Error::Device { .. } | Error::Read(_));
    });
}
