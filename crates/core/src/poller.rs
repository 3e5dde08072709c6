//! Getting wgpu's map callbacks to fire, which natively happens only on a poll or a submit.

#[cfg(not(target_family = "wasm"))]
mod background;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::health::check_alive;
use crate::mapping::{Mapping, Outcome};
use crate::{ReadError, wgpu};

pub(crate) struct Poller {
    #[cfg(not(target_family = "wasm"))]
    background: background::Background,
    device: wgpu::Device,
    allowed: AtomicBool,
}

impl Poller {
    #[cfg_attr(target_family = "wasm", expect(unused_variables))]
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            #[cfg(not(target_family = "wasm"))]
            background: background::Background::new(device, queue),
            device: device.clone(),
            allowed: AtomicBool::new(false),
        }
    }

    pub fn allow(&self) {
        self.allowed.store(true, Ordering::Relaxed);
    }

    pub fn is_allowed(&self) -> bool {
        self.allowed.load(Ordering::Relaxed)
    }

    /// Blocks until a submission is done, or with `None`, all of them. A browser returns at once.
    pub fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Outcome {
        poll(&self.device, wgpu::PollType::Wait { submission_index, timeout: None })
    }

    /// Has a thread poll until `mapping` is finished or dropped, if the device is ours to poll.
    /// The caller must not poll for itself, since even a poll that does not wait stops behind
    /// another thread's submit. A browser fires callbacks from its own event loop.
    #[cfg_attr(target_family = "wasm", expect(unused_variables))]
    pub fn watch(&self, mapping: &Arc<Mapping>) {
        #[cfg(not(target_family = "wasm"))]
        if self.is_allowed() {
            self.background.watch(mapping);
        }
    }
}

/// A timeout is no failure. A panic in one of the host's callbacks goes on to the caller.
fn poll(device: &wgpu::Device, how: wgpu::PollType) -> Outcome {
    match catch_unwind(AssertUnwindSafe(|| drop(device.poll(how)))) {
        Ok(()) => Ok(()),
        // wgpu panics when the driver reports a lost device.
        Err(_) if check_alive(device).is_err() => Err(ReadError::DeviceLost),
        Err(panic) => resume_unwind(panic),
    }
}
