//! Write-once space for small values that recorded commands read.
//!
//! A queue write lands before the whole next submit, so a reused location would show every
//! command the last value written. Here no location is written twice: a full page is let go, and
//! wgpu frees it after the last command that reads it.

use std::sync::Mutex;

use bytemuck::Pod;

use crate::device::Device;
use crate::internal::lock;
use crate::untyped::bytes_of;
use crate::{Error, Lease, Result, wgpu};

const PAGE_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub(crate) struct Constants(Mutex<Option<Page>>);

struct Page {
    buffer: wgpu::Buffer,
    used: u64,
}

impl Constants {
    /// Finds a place for `len` elements, which nothing has used.
    pub fn lease<T: Pod>(&self, device: &Device, len: usize) -> Result<Lease<T>> {
        let size = bytes_of::<T>(len);
        Error::check_limit("the size of a constant", size, PAGE_BYTES, "64 KiB; use a buffer")?;
        let (buffer, offset) = self.reserve(device, size.next_multiple_of(4))?;
        Ok(Lease::new(device, buffer, offset, len))
    }

    /// Queues the one write that `lease` gets.
    pub fn write<T: Pod>(queue: &wgpu::Queue, lease: &Lease<T>, data: &[T]) {
        let mut bytes = bytemuck::cast_slice::<T, u8>(data).to_vec();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        let place = lease.as_slice().untyped();
        queue.write_buffer(place.buffer(), place.byte_range().start, &bytes);
    }

    fn reserve(&self, device: &Device, size: u64) -> Result<(wgpu::Buffer, u64)> {
        use wgpu::BufferUsages as U;
        let limits = &device.limits;
        let alignment = limits
            .min_uniform_buffer_offset_alignment
            .max(limits.min_storage_buffer_offset_alignment);
        let mut current = lock(&self.0);
        let page = match &mut *current {
            Some(page) if page.used + size <= page.buffer.size() => page,
            full => {
                let usage = U::UNIFORM | U::STORAGE | U::COPY_SRC | U::COPY_DST;
                let bytes = PAGE_BYTES.min(limits.max_buffer_size / 4 * 4).max(size);
                full.insert(Page { buffer: device.allocate("constants", bytes, usage)?, used: 0 })
            }
        };
        let offset = page.used;
        page.used += size.next_multiple_of(alignment.into());
        Ok((page.buffer.clone(), offset))
    }
}
