//! Submitting an encoder once another has finished running.
//!
//! Apple's GPUs store a timestamp some time after its pass, so that a resolve may give the value
//! before. Only one that is submitted after the writing command buffer has completed is reliable.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

use crate::internal::{catch, lock};
use crate::{Gpu, wgpu};

pub(crate) struct LateQueue {
    queue: wgpu::Queue,
    device: wgpu::Device,
    /// `Some` while a thread is submitting, which then takes these too.
    due: Mutex<Option<Vec<wgpu::CommandEncoder>>>,
}

impl LateQueue {
    pub fn is_needed(gpu: &Gpu) -> bool {
        const APPLE: u32 = 0x106b;
        gpu.info().backend == wgpu::Backend::Metal || gpu.info().vendor == APPLE
    }

    pub fn new(gpu: &Gpu) -> Arc<Self> {
        let (queue, device) = (gpu.queue().clone(), gpu.device().clone());
        Arc::new(Self { queue, device, due: Mutex::new(None) })
    }

    /// `later` is submitted by whichever poll or submit finds `first` done, so collecting a frame
    /// never has to. If `first` is dropped, so is `later`.
    pub fn submit_after(
        self: &Arc<Self>,
        first: &wgpu::CommandEncoder,
        later: wgpu::CommandEncoder,
    ) {
        let late = Arc::downgrade(self);
        first.on_submitted_work_done(move || late.upgrade().map_or((), |late| late.submit(later)));
    }

    /// A submit runs the callbacks that are due, which come back here. They queue up, or a long
    /// line of them would overflow the stack.
    fn submit(&self, encoder: wgpu::CommandEncoder) {
        match &mut *lock(&self.due) {
            Some(due) => return due.push(encoder),
            idle => *idle = Some(vec![encoder]),
        }
        let mut host_panic = None;
        while let Some(encoders) = self.take_due() {
            // Metal limits its unsubmitted command buffers, so none is made before now.
            let commands = encoders.into_iter().map(wgpu::CommandEncoder::finish);
            // A failure shows in the reads that the encoders hold.
            let submit = || drop(catch(&self.device, || self.queue.submit(commands)));
            host_panic = host_panic.or(catch_unwind(AssertUnwindSafe(submit)).err());
        }
        if let Some(panic) = host_panic {
            resume_unwind(panic);
        }
    }

    fn take_due(&self) -> Option<Vec<wgpu::CommandEncoder>> {
        let mut due = lock(&self.due);
        let encoders = due.take().filter(|encoders| !encoders.is_empty())?;
        *due = Some(Vec::new());
        Some(encoders)
    }
}
