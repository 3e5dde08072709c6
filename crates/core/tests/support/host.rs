//! What a host program does around us: callbacks of its own, which may block.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use lanework_core::{Gpu, wgpu};

/// Runs `test`, and fails if it hangs.
pub fn watched(test: impl FnOnce() + Send + 'static) {
    let (running, ended) = mpsc::channel::<()>();
    let thread = std::thread::spawn(move || {
        let _running = running;
        test();
    });
    assert_ne!(ended.recv_timeout(Duration::from_secs(60)), Err(RecvTimeoutError::Timeout), "hung");
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

/// A buffer of the host's own, to be mapped.
pub fn mappable(gpu: &Gpu) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 8, usage, mapped_at_creation: false };
    gpu.device().create_buffer(&descriptor)
}

/// Has the next poll or submit run `callback`.
pub fn on_map(gpu: &Gpu, callback: impl FnOnce() + Send + 'static) {
    let buffer = mappable(gpu);
    buffer.clone().map_async(wgpu::MapMode::Read, .., move |_| {
        drop(buffer);
        callback();
    });
}

/// Holds up other threads until it is dropped.
pub struct Gate(Arc<OnceLock<()>>);

impl Gate {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn wait(&self) -> impl FnOnce() + Send + use<> {
        let opened = self.0.clone();
        move || *opened.wait()
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        _ = self.0.set(());
    }
}
