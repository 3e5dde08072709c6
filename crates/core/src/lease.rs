use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;

use crate::authoring::UntypedSlice;
use crate::device::{Device, GpuId};
use crate::scratch::ScratchPool;
use crate::untyped::bytes_of;
use crate::{Length, Result, Slice, wgpu};

/// GPU memory lent for the length of a recording call. `&lease` goes wherever a [`Slice`] does.
///
/// Drop it once the commands that use it are recorded; they keep the memory alive.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let zeros = gpu.run(|rec| {
///     let scratch: Lease<u32> = rec.scratch(2)?;
///     rec.clear(&scratch)?;
///     rec.read(&scratch)
/// })?;
/// assert_eq!(zeros.wait()?, [0, 0]);
/// # Ok::<(), Error>(())
/// ```
pub struct Lease<T> {
    buffer: wgpu::Buffer,
    offset: u64,
    len: usize,
    owner: GpuId,
    pool: Option<ScratchPool>,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Lease<T> {
    pub(crate) fn new(device: &Device, buffer: wgpu::Buffer, offset: u64, len: usize) -> Self {
        Self { buffer, offset, len, owner: device.id, pool: None, element: PhantomData }
    }

    pub(crate) fn from_pool(device: &Device, pool: &ScratchPool, len: usize) -> Result<Self> {
        let mut lease = Self::new(device, pool.take(device, bytes_of::<T>(len))?, 0, len);
        lease.pool = Some(pool.clone());
        Ok(lease)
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

impl<'a, T: Pod> From<&'a Lease<T>> for Length<'a> {
    fn from(lease: &'a Lease<T>) -> Self {
        lease.len.into()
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
