//! Mappable buffers for reads, reused from one read to the next.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::device::Device;
use crate::internal::lock;
use crate::{Result, wgpu};

/// A read is staged in buffers of at most this size.
const PIECE_BYTES: u64 = 32 << 20;
/// The most that idle buffers may hold.
const IDLE_BYTES: u64 = 256 << 20;
/// The smallest buffer.
const LEAST_BYTES: u64 = 256;

#[derive(Default)]
pub(crate) struct StagingPool {
    idle: Mutex<Vec<wgpu::Buffer>>,
    serial: AtomicU64,
}

impl StagingPool {
    /// The most that [`take`](Self::take) can be asked for.
    pub fn piece_bytes(device: &Device) -> u64 {
        PIECE_BYTES.min(1 << device.limits.max_buffer_size.max(LEAST_BYTES).ilog2())
    }

    pub fn take(&self, device: &Device, bytes: u64) -> Result<wgpu::Buffer> {
        let size = bytes.next_power_of_two().max(LEAST_BYTES);
        let mut idle = lock(&self.idle);
        if let Some(index) = idle.iter().position(|buffer| buffer.size() == size) {
            return Ok(idle.remove(index));
        }
        drop(idle);
        device.allocate(
            "staging",
            size,
            wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        )
    }

    /// Takes back an unmapped buffer, and lets the oldest go if there are too many.
    pub fn give_back(&self, buffer: wgpu::Buffer) {
        let mut idle = lock(&self.idle);
        idle.push(buffer);
        while idle.iter().map(wgpu::Buffer::size).sum::<u64>() > IDLE_BYTES {
            idle.remove(0);
        }
    }

    pub fn trim(&self) {
        lock(&self.idle).clear();
    }

    /// A number that no staging buffer has held. It is never 0, which a new buffer holds.
    pub fn fresh_serial(&self) -> u64 {
        self.serial.fetch_add(1, Ordering::Relaxed) + 1
    }
}
