//! Freeing the queue writes of recordings that are never submitted.
//!
//! wgpu keeps the staging memory of a queue write until the next submit, and a program that only
//! throws encoders away never makes one.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use crate::health::catch;
use crate::{version, wgpu};

/// How many writes may be thrown away in a row before an empty submit frees them.
const MOST_WRITES: usize = 256;

pub(crate) struct Backlog {
    queue: wgpu::Queue,
    device: wgpu::Device,
    abandoned_writes: AtomicUsize,
}

impl Backlog {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Arc<Self> {
        let (device, queue) = (device.clone(), queue.clone());
        Arc::new(Self { queue, device, abandoned_writes: AtomicUsize::new(0) })
    }

    /// Notes that `writes` were made for `encoder`.
    pub fn track(self: &Arc<Self>, encoder: &wgpu::CommandEncoder, writes: usize) {
        if writes > 0 {
            let tracked = Tracked { backlog: Arc::downgrade(self), writes, has_run: false };
            encoder.on_submitted_work_done(|| tracked.ran());
        }
    }

    fn abandon(&self, writes: usize) {
        let abandoned = self.abandoned_writes.fetch_add(writes, Ordering::Relaxed) + writes;
        // A submit runs the host's callbacks, and a second panic would abort.
        if abandoned >= MOST_WRITES && !std::thread::panicking() {
            self.abandoned_writes.store(0, Ordering::Relaxed);
            _ = catch(&self.device, || version::submit(&self.queue, None));
        }
    }
}

/// Lives in an encoder's callback, which wgpu drops uncalled along with the encoder.
struct Tracked {
    backlog: Weak<Backlog>,
    writes: usize,
    has_run: bool,
}

impl Tracked {
    fn ran(mut self) {
        self.has_run = true;
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        match self.backlog.upgrade() {
            Some(backlog) if self.has_run => backlog.abandoned_writes.store(0, Ordering::Relaxed),
            Some(backlog) => backlog.abandon(self.writes),
            None => {}
        }
    }
}
