use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use crate::gpu::GpuId;
use crate::untyped::bytes_of;
use crate::{Gpu, Result, Slice, UntypedSlice, lock, wgpu};

/// Requests up to this size never take a larger buffer, which the next request may need.
const SMALL_BYTES: u64 = 64 << 10;

/// Temporary GPU memory, reused from call to call.
///
/// One queue runs command buffers in order, so memory can be leased again as soon as the commands
/// that use it are recorded. To fill the pool ahead of time, see [`Gpu::rehearse`] and
/// [`Gpu::reserve_scratch`].
#[derive(Clone, Debug)]
pub struct ScratchPool(Arc<Mutex<Pool>>);

#[derive(Debug, Default)]
struct Pool {
    /// Smallest first.
    idle: Vec<wgpu::Buffer>,
    stats: ScratchStats,
}

/// What a [`ScratchPool`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScratchStats {
    /// The size of its buffers, idle or leased.
    pub bytes: u64,
    /// How many buffers it has ever created. This stops growing in a steady state.
    pub allocations: u64,
}

impl ScratchPool {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    /// What the pool holds now.
    pub fn stats(&self) -> ScratchStats {
        lock(&self.0).stats
    }

    /// Frees the idle buffers, once the work that uses them is done.
    pub fn trim(&self) {
        let mut pool = lock(&self.0);
        pool.stats.bytes -= pool.idle.drain(..).map(|buffer| buffer.size()).sum::<u64>();
    }

    pub(crate) fn lease<T: Pod>(&self, gpu: &Gpu, len: usize) -> Result<Lease<T>> {
        let buffer = self.take(gpu, bytes_of::<T>(len))?;
        let mut lease = Lease::new(gpu, buffer, 0, len);
        lease.pool = Some(self.clone());
        Ok(lease)
    }

    fn take(&self, gpu: &Gpu, bytes: u64) -> Result<wgpu::Buffer> {
        use wgpu::BufferUsages as U;
        let same_class =
            |buffer: &wgpu::Buffer| (buffer.size() > SMALL_BYTES) == (bytes > SMALL_BYTES);
        let mut pool = lock(&self.0);
        let best = pool.idle.partition_point(|buffer| buffer.size() < bytes);
        if pool.idle.get(best).is_some_and(same_class) {
            return Ok(pool.idle.remove(best));
        }

        let size = rounded(bytes).min(gpu.limits().max_buffer_size / 4 * 4).max(bytes);
        let usage = U::STORAGE | U::UNIFORM | U::INDIRECT | U::COPY_SRC | U::COPY_DST;
        let buffer = gpu.allocate("scratch", size, usage)?;
        pool.stats.bytes += buffer.size();
        pool.stats.allocations += 1;
        // The new buffer replaces the nearest miss, or growing inputs would leave a trail.
        if best > 0 && same_class(&pool.idle[best - 1]) {
            pool.stats.bytes -= pool.idle.remove(best - 1).size();
        }
        Ok(buffer)
    }

    fn give_back(&self, buffer: wgpu::Buffer) {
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

impl Gpu {
    /// Makes sure that scratch leases of these sizes in bytes can be held together without
    /// allocating. For primitives, whose sizes you do not know, use [`Gpu::rehearse`].
    pub fn reserve_scratch(&self, sizes: &[usize]) -> Result<()> {
        let leases = sizes.iter().map(|&bytes| self.scratch().lease::<u8>(self, bytes));
        leases.collect::<Result<Vec<_>>>().map(drop)
    }
}

/// GPU memory lent for the length of a recording call. `&lease` goes wherever a [`Slice`] does.
///
/// Drop it once the commands that use it are recorded; they keep the memory alive.
pub struct Lease<T> {
    buffer: wgpu::Buffer,
    offset: u64,
    len: usize,
    owner: GpuId,
    pool: Option<ScratchPool>,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Lease<T> {
    pub(crate) fn new(gpu: &Gpu, buffer: wgpu::Buffer, offset: u64, len: usize) -> Self {
        Self { buffer, offset, len, owner: gpu.0.id, pool: None, element: PhantomData }
    }

    /// All of the lease.
    pub fn as_slice(&self) -> Slice<'_, T> {
        let whole = UntypedSlice::of::<T>(&self.buffer, self.offset, self.len);
        Slice::typed(whole.owned_by(self.owner, true))
    }
}

impl<'a, T: Pod> From<&'a Lease<T>> for Slice<'a, T> {
    fn from(lease: &'a Lease<T>) -> Self {
        lease.as_slice()
    }
}

impl<T> Drop for Lease<T> {
    fn drop(&mut self) {
        if let Some(pool) = &self.pool {
            pool.give_back(self.buffer.clone());
        }
    }
}

impl<T> fmt::Debug for Lease<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lease").field("len", &self.len).finish_non_exhaustive()
    }
}
