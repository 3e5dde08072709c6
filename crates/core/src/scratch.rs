//! Temporary GPU memory, reused from call to call.
//!
//! One queue runs command buffers in order, so memory can be leased again as soon as the commands
//! that use it are recorded.

use std::sync::{Arc, Mutex};

use crate::device::Device;
use crate::internal::lock;
use crate::{Result, wgpu};

/// Requests up to this size never take a larger buffer, which the next request may need.
const SMALL_BYTES: u64 = 64 << 10;

#[derive(Clone, Debug, Default)]
pub(crate) struct ScratchPool(Arc<Mutex<Pool>>);

#[derive(Debug, Default)]
struct Pool {
    /// Smallest first.
    idle: Vec<wgpu::Buffer>,
    stats: ScratchStats,
}

/// What the pool behind [`Recorder::scratch`](crate::Recorder::scratch) holds.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// gpu.reserve_scratch(&[1 << 20])?;
/// let reserved = gpu.scratch_stats();
/// gpu.run(|rec| rec.scratch::<u8>(1 << 20).map(drop))?;
/// assert_eq!(gpu.scratch_stats().allocations, reserved.allocations);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScratchStats {
    /// The size of its buffers, idle or leased.
    pub bytes: u64,
    /// How many buffers it has ever created. This stops growing in a steady state.
    pub allocations: u64,
}

impl ScratchPool {
    /// Frees the idle buffers, once the work that uses them is done.
    pub fn trim(&self) {
        let mut pool = lock(&self.0);
        pool.stats.bytes -= pool.idle.drain(..).map(|buffer| buffer.size()).sum::<u64>();
    }

    pub fn stats(&self) -> ScratchStats {
        lock(&self.0).stats
    }

    pub fn take(&self, device: &Device, bytes: u64) -> Result<wgpu::Buffer> {
        use wgpu::BufferUsages as U;
        let same_class =
            |buffer: &wgpu::Buffer| (buffer.size() > SMALL_BYTES) == (bytes > SMALL_BYTES);
        let mut pool = lock(&self.0);
        let best = pool.idle.partition_point(|buffer| buffer.size() < bytes);
        if pool.idle.get(best).is_some_and(same_class) {
            return Ok(pool.idle.remove(best));
        }

        let size = rounded(bytes).min(device.limits.max_buffer_size / 4 * 4).max(bytes);
        let usage = U::STORAGE | U::UNIFORM | U::INDIRECT | U::COPY_SRC | U::COPY_DST;
        let buffer = device.allocate("scratch", size, usage)?;
        pool.stats.bytes += buffer.size();
        pool.stats.allocations += 1;
        // The new buffer replaces the nearest miss, or growing inputs would leave a trail.
        if best > 0 && same_class(&pool.idle[best - 1]) {
            pool.stats.bytes -= pool.idle.remove(best - 1).size();
        }
        Ok(buffer)
    }

    pub fn give_back(&self, buffer: wgpu::Buffer) {
        let mut pool = lock(&self.0);
        let place = pool.idle.partition_point(|idle| idle.size() < buffer.size());
        pool.idle.insert(place, buffer);
    }
}

/// Rounds up by about 3% at most, so that a slowly growing input does not allocate on every call.
fn rounded(bytes: u64) -> u64 {
    let step = (1u64 << bytes.max(1).ilog2() >> 5).max(256);
    bytes.max(1).checked_next_multiple_of(step).unwrap_or(bytes)
}
