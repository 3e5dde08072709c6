use std::pin::Pin;
use std::task::{Context, Waker};

use lanework_core::{Error, Gpu, ReadError, Readback, wgpu};

use crate::device::{gpu, private_gpu};
use crate::{adopt, encoder, submit};

pub type Finish = fn(Readback<u32>) -> Result<Vec<u32>, Error>;

/// Blocking, awaiting and trying each frame, which must all agree.
pub const WAYS: [Finish; 3] = [Readback::wait, pollster::block_on, |mut read| {
    loop {
        match read.try_take().transpose() {
            Some(result) => return result,
            None => std::thread::yield_now(),
        }
    }
}];

/// A read of `value` in an encoder that has not been submitted.
pub fn recorded_read(gpu: &Gpu, value: u32) -> (wgpu::CommandEncoder, Readback<u32>) {
    let mut encoder = encoder(gpu);
    let read = gpu.recorder(&mut encoder).read(&gpu.upload(&[value]).unwrap()).unwrap();
    (encoder, read)
}

#[test]
fn a_read_can_be_waited_for_awaited_or_tried() {
    // On a shared device, another test's poll could finish the read.
    let gpu = private_gpu();
    let buffer = gpu.upload(&[1, 2, 3]).unwrap();
    for finish in WAYS {
        assert_eq!(finish(gpu.read(&buffer).unwrap()).unwrap(), [1, 2, 3]);
    }
}

#[test]
fn awaiting_and_trying_do_not_block() {
    let (encoder, mut read) = recorded_read(gpu(), 5);
    assert!(Pin::new(&mut read).poll(&mut Context::from_waker(Waker::noop())).is_pending());
    assert_eq!(read.try_take(), Ok(None));
    submit(gpu(), encoder);
    assert_eq!(pollster::block_on(&mut read).unwrap(), [5]);
    assert_refused!(read.try_take(), Error::Read(ReadError::Taken));
}

#[test]
fn on_an_adopted_device_the_host_polls_unless_it_asks_us_to() {
    let guest = adopt(&private_gpu());
    let buffer = guest.upload(&[5u32]).unwrap();
    let mut read = guest.read(&buffer).unwrap();
    guest.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(read.try_take(), Ok(Some(vec![5])));

    let guest = guest.with_background_polling();
    assert_eq!(pollster::block_on(guest.read(&buffer).unwrap()).unwrap(), [5]);
}

#[test]
fn waiting_before_the_submit_is_an_error_and_not_a_hang() {
    let (encoder, read) = recorded_read(gpu(), 5);
    assert_refused!(read.wait(), Error::Read(ReadError::NotSubmitted));
    submit(gpu(), encoder);
}

#[test]
fn a_dropped_encoder_or_command_buffer_ends_the_read() {
    for finish in WAYS {
        let (encoder, read) = recorded_read(gpu(), 5);
        drop(encoder);
        assert_refused!(finish(read), Error::Read(ReadError::Dropped));

        let (encoder, read) = recorded_read(gpu(), 5);
        drop(encoder.finish());
        assert_refused!(finish(read), Error::Read(ReadError::Dropped));
    }
}

#[test]
fn a_failed_submit_never_gives_the_last_reads_data() {
    let gpu = private_gpu();
    let spoilers: [fn(&Gpu, &mut wgpu::CommandEncoder); 2] = [
        // Refused when the encoder is finished.
        |_, encoder| encoder.pop_debug_group(),
        // Refused only at the submit.
        |gpu, encoder| {
            let doomed = gpu.zeroed::<u32>(1).unwrap();
            encoder.clear_buffer(doomed.raw(), 0, None);
            doomed.raw().destroy();
        },
    ];
    for (finish, spoil) in WAYS.into_iter().flat_map(|way| spoilers.map(|spoil| (way, spoil))) {
        assert_eq!(finish(gpu.read(&gpu.upload(&[111]).unwrap()).unwrap()).unwrap(), [111]);
        let (mut encoder, read) = recorded_read(&gpu, 222);
        spoil(&gpu, &mut encoder);
        assert_refused!(gpu.catch(|| gpu.queue().submit([encoder.finish()])), Error::Device { .. });
        assert_refused!(finish(read), Error::Read(ReadError::SubmitFailed | ReadError::Dropped));
    }
}

#[test]
fn a_lost_device_gives_an_error_and_never_zeros() {
    for finish in WAYS {
        let gpu = private_gpu();
        let buffer = gpu.upload(&[5u32]).unwrap();
        let (encoder, recorded_before) = recorded_read(&gpu, 5);
        gpu.device().destroy();
        _ = gpu.catch(|| gpu.queue().submit([encoder.finish()]));
        assert_refused!(finish(recorded_before), Error::Read(_));
        assert_refused!(gpu.read(&buffer).and_then(finish), Error::Read(_) | Error::Device { .. });
    }
}

#[test]
fn reads_in_flight_keep_their_own_data_and_may_be_abandoned() {
    let buffer = gpu().zeroed(1).unwrap();
    let read = |value: u32| {
        gpu().write(&buffer, &[value]).unwrap();
        (value, gpu().read(&buffer).unwrap())
    };
    let kept: Vec<_> = (0..20).map(read).filter(|(value, _)| value % 3 != 0).collect();
    for (value, read) in kept.into_iter().rev() {
        assert_eq!(read.wait().unwrap(), [value]);
    }
}

#[test]
fn staging_buffers_are_reused_until_trimmed() {
    let gpu = private_gpu();
    let buffer = gpu.upload(&[5u32; 1000]).unwrap();
    // Only some backends list their allocations. The data is checked on all.
    let assert_staging_buffers = |expected: usize| {
        gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        if let Some(report) = gpu.device().generate_allocator_report() {
            let staging = report.allocations.iter().filter(|found| found.name == "staging");
            assert_eq!(staging.count(), expected);
        }
    };
    for _ in 0..10 {
        assert_eq!(gpu.read(&buffer).unwrap().wait().unwrap(), [5; 1000]);
        assert_staging_buffers(1);
    }
    gpu.trim();
    assert_staging_buffers(0);
}
