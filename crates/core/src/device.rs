//! What the pools need of a device.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result, health, wgpu};

/// Tells our buffers apart, which wgpu 30 cannot do across instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GpuId(u64);

pub(crate) struct Device {
    pub id: GpuId,
    pub raw: wgpu::Device,
    // wgpu copies these out on every query, and each dispatch needs them.
    pub limits: wgpu::Limits,
}

impl Device {
    pub fn new(raw: wgpu::Device) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: GpuId(NEXT_ID.fetch_add(1, Ordering::Relaxed)), limits: raw.limits(), raw }
    }

    /// Allocates `bytes`, padded to the 4 that wgpu copies and binds in.
    pub fn allocate(
        &self,
        label: &str,
        bytes: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let size = bytes.max(1).checked_next_multiple_of(4).unwrap_or(u64::MAX);
        Error::check_limit(
            format_args!("the size of `{label}`"),
            size,
            self.limits.max_buffer_size,
            "max_buffer_size",
        )?;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        health::catch(&self.raw, || self.raw.create_buffer(&descriptor))
    }
}
