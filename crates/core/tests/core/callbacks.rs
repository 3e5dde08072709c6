//! Reads among the host's own callbacks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::mpsc;
use std::task::{Context, Waker};

use lanework_core::{Gpu, Readback, wgpu};

use crate::device::private_gpu;
use crate::host::{Gate, mappable, on_map, watched};
use crate::readback::WAYS;
use crate::{adopt, encoder};

/// A read of `[5]`, whose callback will come straight after the one that `host` makes for it.
fn read_behind<Callback: FnOnce() + Send + 'static>(
    gpu: &Gpu,
    host: impl FnOnce(Readback<u32>) -> Callback,
) {
    let (mut encoder, theirs) = (encoder(gpu), mappable(gpu));
    let (sender, receiver) = mpsc::channel::<Callback>();
    encoder.clear_buffer(&theirs, 0, None);
    encoder.map_buffer_on_submit(&theirs.clone(), wgpu::MapMode::Read, .., move |_| {
        // Kept until now, since wgpu 30 cancels the mapping of a buffer that is dropped.
        drop(theirs);
        receiver.recv().unwrap()();
    });
    let read = gpu.recorder(&mut encoder).read(&gpu.upload(&[5u32]).unwrap()).unwrap();
    sender.send(host(read)).unwrap();
    gpu.queue().submit([encoder.finish()]);
}

#[test]
fn a_callback_can_wait_for_a_read_of_the_same_submit() {
    watched(|| {
        let own = private_gpu();
        let guest = adopt(&own);
        // On an adopted device `try_take` leaves it to the host's poll, which is this one.
        let ways = WAYS.map(|way| (&own, way)).into_iter();
        for (gpu, finish) in ways.chain(WAYS[..2].iter().map(|&way| (&guest, way))) {
            let (sender, receiver) = mpsc::channel();
            read_behind(gpu, |read| move || sender.send(finish(read)).unwrap());
            gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
            assert_eq!(receiver.recv().unwrap(), Ok(vec![5]));
        }
    });
}

#[test]
fn a_callback_on_the_polling_thread_can_wait_for_a_new_read() {
    watched(|| {
        let gpu = private_gpu();
        let buffer = gpu.upload(&[5u32]).unwrap();
        for finish in WAYS {
            let (outer, (sender, receiver)) = (gpu.read(&buffer).unwrap(), mpsc::channel());
            let (inner, buffer) = (gpu.clone(), buffer.clone());
            on_map(&gpu, move || sender.send(inner.read(&buffer).and_then(finish)).unwrap());
            assert_eq!(pollster::block_on(outer), Ok(vec![5]));
            assert_eq!(receiver.recv().unwrap(), Ok(vec![5]));
        }
    });
}

/// A read whose callback wgpu will drop, since the one before it panics.
fn read_behind_a_panic(gpu: &Gpu) -> Readback<u32> {
    let mut kept = None;
    read_behind(gpu, |read| {
        kept = Some(read);
        || panic!("the host's own")
    });
    kept.unwrap()
}

#[test]
fn a_callbacks_panic_passes_through_a_wait() {
    let gpu = private_gpu();
    let read = read_behind_a_panic(&gpu);
    let panic = catch_unwind(AssertUnwindSafe(|| read.wait())).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"the host's own"));
    assert_eq!(gpu.read(&gpu.upload(&[6u32]).unwrap()).unwrap().wait(), Ok(vec![6]));
}

#[test]
fn a_callbacks_panic_elsewhere_does_not_fail_a_read() {
    watched(|| {
        let gpu = private_gpu();
        assert_eq!(pollster::block_on(read_behind_a_panic(&gpu)), Ok(vec![5]));

        // A new device, so that no thread is still polling it.
        let gpu = adopt(&private_gpu());
        let mut read = read_behind_a_panic(&gpu);
        let poll = || gpu.device().poll(wgpu::PollType::wait_indefinitely());
        assert!(catch_unwind(AssertUnwindSafe(poll)).is_err());
        assert_eq!(read.try_take(), Ok(Some(vec![5])));
    });
}

/// A poll stops behind another thread's submit, and behind callbacks, which a test can hold.
#[test]
fn trying_and_awaiting_never_poll_on_the_callers_thread() {
    watched(|| {
        let (gpu, gate) = (private_gpu(), Gate::new());
        let mut encoder = encoder(&gpu);
        let mut read = gpu.recorder(&mut encoder).read(&gpu.upload(&[5u32]).unwrap()).unwrap();
        on_map(&gpu, gate.wait());
        assert_eq!(read.try_take(), Ok(None));
        assert!(Pin::new(&mut read).poll(&mut Context::from_waker(Waker::noop())).is_pending());
        drop(gate);
        gpu.queue().submit([encoder.finish()]);
        assert_eq!(read.wait(), Ok(vec![5]));
    });
}
