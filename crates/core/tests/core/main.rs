//! lanework-core on a real adapter.

#[macro_use]
#[path = "../support/refusal.rs"]
mod refusal;
#[path = "../support/device.rs"]
mod device;
#[path = "../support/host.rs"]
mod host;
#[path = "../support/process.rs"]
mod process;

mod adapters;
mod buffers;
mod callbacks;
mod destroyed;
mod exit;
mod limits;
mod readback;
mod recorder;
mod scratch;
mod slices;
mod threads;
mod unsubmitted;

use lanework_core::bytemuck::Pod;
use lanework_core::{Gpu, Slice, wgpu};

/// The contents of a slice on the shared device.
#[track_caller]
fn read<'a, T: Pod>(source: impl Into<Slice<'a, T>>) -> Vec<T> {
    device::gpu().read(source).unwrap().wait().unwrap()
}

fn encoder(gpu: &Gpu) -> wgpu::CommandEncoder {
    gpu.device().create_command_encoder(&Default::default())
}

/// Submits, and fails if wgpu objects to anything in the encoder.
#[track_caller]
fn submit(gpu: &Gpu, encoder: wgpu::CommandEncoder) {
    gpu.catch(|| gpu.queue().submit([encoder.finish()])).unwrap();
}

/// A buffer such as a host program would make for itself.
fn raw_buffer(gpu: &Gpu, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    gpu.device().create_buffer(&descriptor)
}

/// Another `Gpu` on the device of `gpu`, which lanework does not poll.
fn adopt(gpu: &Gpu) -> Gpu {
    Gpu::adopt(gpu.device().clone(), gpu.queue().clone())
}
