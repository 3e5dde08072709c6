//! A thread that is in the driver while the process exits crashes it.

use std::cell::RefCell;
use std::pin::Pin;
use std::sync::{Arc, Mutex, mpsc};
use std::task::{Context, Wake, Waker};
use std::thread::{self, ThreadId};

use lanework_core::{Gpu, Readback};

use crate::device::private_gpu;
use crate::host::{on_map, watched};
use crate::process::{Rerun, is_rerun};
use crate::readback::recorded_read;

/// Tells which thread dropped it.
struct Witness(mpsc::Sender<ThreadId>);

impl Witness {
    fn new() -> (Self, mpsc::Receiver<ThreadId>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        _ = self.0.send(thread::current().id());
    }
}

/// Tells which thread closed the device, and so dropped its error handler.
fn witness_closing(gpu: &Gpu) -> mpsc::Receiver<ThreadId> {
    let (witness, closed) = Witness::new();
    gpu.device().on_uncaptured_error(Arc::new(move |error| {
        let _witness = &witness;
        panic!("{error}");
    }));
    closed
}

/// Has the thread that runs it keep `witness` until it ends.
fn keep_until_the_thread_ends(witness: Witness) {
    thread_local!(static KEPT: RefCell<Option<Witness>> = const { RefCell::new(None) });
    KEPT.set(Some(witness));
}

#[test]
fn the_polling_thread_ends_before_its_gpu_does() {
    watched(|| {
        for _ in 0..10 {
            let gpu = private_gpu();
            let closed = witness_closing(&gpu);
            let (encoder, mut read) = recorded_read(&gpu, 5);
            let ((witness, ended), (sender, polling)) = (Witness::new(), mpsc::channel());
            on_map(&gpu, move || {
                keep_until_the_thread_ends(witness);
                sender.send(()).unwrap();
            });
            assert!(Pin::new(&mut read).poll(&mut Context::from_waker(Waker::noop())).is_pending());
            polling.recv().unwrap();
            drop((read, encoder, gpu));
            assert!(ended.try_recv().is_ok());
            assert_eq!(closed.try_recv(), Ok(thread::current().id()));
        }
    });
}

/// A task that is cancelled when it is woken.
struct Task(Mutex<Option<(Readback<u32>, Witness)>>);

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        let (read, witness) = self.0.lock().unwrap().take().unwrap();
        drop(read);
        keep_until_the_thread_ends(witness);
    }
}

#[test]
fn a_waker_that_drops_the_last_gpu_leaves_the_device_to_another_thread() {
    watched(|| {
        let gpu = private_gpu();
        let closed = witness_closing(&gpu);
        let mut read = gpu.read(&gpu.upload(&[5u32]).unwrap()).unwrap();
        drop(gpu);
        let ((witness, ended), task) = (Witness::new(), Arc::new(Task(Mutex::new(None))));
        let (mut held, waker) = (task.0.lock().unwrap(), Waker::from(task.clone()));
        assert!(Pin::new(&mut read).poll(&mut Context::from_waker(&waker)).is_pending());
        *held = Some((read, witness));
        drop(held);

        let polling_thread = ended.recv().unwrap();
        drop(private_gpu());
        assert_ne!(closed.recv().unwrap(), polling_thread);
    });
}

#[test]
fn a_process_exits_cleanly_after_a_worker_has_awaited_a_read() {
    if !is_rerun() {
        return (0..20).for_each(|_| Rerun::start(&[]).assert_passes());
    }
    let worker = thread::spawn(|| {
        let gpu = Gpu::new_blocking()?;
        pollster::block_on(gpu.read(&gpu.upload(&[5u32])?)?)
    });
    assert_eq!(worker.join().unwrap(), Ok(vec![5]));
}
