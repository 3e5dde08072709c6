use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;

use bytemuck::Pod;

use crate::authoring::UntypedSlice;
use crate::device::GpuId;
use crate::untyped::bytes_of;
use crate::{Error, Gpu, Result, Slice, wgpu};

/// `len` elements of `T` on the GPU. Clones share the memory.
///
/// `&buffer` goes wherever a [`Slice`] does.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let values: Buffer<u32> = gpu.upload(&[1, 2, 3])?;
/// gpu.write(values.slice(1..)?, &[7, 8])?;
/// assert_eq!(gpu.read(&values)?.wait()?, [1, 7, 8]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Buffer<T> {
    raw: wgpu::Buffer,
    len: usize,
    owner: GpuId,
    /// The bytes between the last element and the next multiple of 4 are ours to overwrite.
    padded: bool,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Buffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Keeps only the first `len` elements, if it has more. The memory stays as it is.
    pub fn truncate(&mut self, len: usize) {
        // A clone may still have the rest.
        self.padded &= len >= self.len;
        self.len = self.len.min(len);
    }

    /// The wgpu buffer, to draw from or to bind yourself.
    pub fn raw(&self) -> &wgpu::Buffer {
        &self.raw
    }

    /// All of the buffer.
    pub fn as_slice(&self) -> Slice<'_, T> {
        let whole = UntypedSlice::of::<T>(&self.raw, 0, self.len);
        Slice::typed(whole.owned_by(self.owner, self.padded))
    }

    /// A range of elements. See [`Slice::slice`].
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if the range is reversed or goes past the capacity.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Slice<'_, T>> {
        self.as_slice().slice(range)
    }

    /// The first `count` elements, where `count` is on the GPU. See [`Slice::counted`].
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless `count` is one element, and [`Error::Misaligned`] unless it is on 4 bytes.
    pub fn counted<'a>(&'a self, count: impl Into<Slice<'a, u32>>) -> Result<Slice<'a, T>> {
        self.as_slice().counted(count)
    }
}

impl<'a, T: Pod> From<&'a Buffer<T>> for Slice<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        buffer.as_slice()
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(&format!("Buffer<{}>", std::any::type_name::<T>()))
            .field("len", &self.len)
            .field("bytes", &bytes_of::<T>(self.len))
            .finish()
    }
}

/// Creates a [`Buffer`] with a label or with extra usages.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let draw = gpu.buffer().label("draw").usage(wgpu::BufferUsages::INDIRECT).zeroed::<u32>(4)?;
/// assert!(draw.raw().usage().contains(wgpu::BufferUsages::INDIRECT));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BufferBuilder<'a> {
    gpu: &'a Gpu,
    label: &'a str,
    usage: wgpu::BufferUsages,
}

impl<'a> BufferBuilder<'a> {
    /// Names the buffer in errors and graphics debuggers.
    pub fn label(mut self, label: &'a str) -> Self {
        self.label = label;
        self
    }

    /// Adds usages to `STORAGE`, `COPY_SRC` and `COPY_DST`, which every buffer has.
    pub fn usage(mut self, usage: wgpu::BufferUsages) -> Self {
        self.usage |= usage;
        self
    }

    /// Creates `len` zeroed elements.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for a usage that maps it. Otherwise as [`Gpu::zeroed`] has.
    pub fn zeroed<T: Pod>(self, len: usize) -> Result<Buffer<T>> {
        if self.usage.intersects(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::MAP_WRITE) {
            return Err(Error::invalid("usage", "a storage buffer cannot be mapped; read it back"));
        }
        let raw = self.gpu.0.device.allocate(self.label, bytes_of::<T>(len), self.usage)?;
        Ok(Buffer { raw, len, owner: self.gpu.0.device.id, padded: true, element: PhantomData })
    }

    /// Creates a copy of `data`. See [`Gpu::write`] for when it arrives.
    ///
    /// # Errors
    ///
    /// As [`zeroed`](Self::zeroed) has.
    pub fn upload<T: Pod>(self, data: &[T]) -> Result<Buffer<T>> {
        let gpu = self.gpu;
        let buffer = self.zeroed(data.len())?;
        gpu.write(&buffer, data)?;
        Ok(buffer)
    }
}

impl Gpu {
    /// Starts a buffer with a label or with extra usages.
    pub fn buffer(&self) -> BufferBuilder<'_> {
        use wgpu::BufferUsages as U;
        BufferBuilder { gpu: self, label: "buffer", usage: U::STORAGE | U::COPY_SRC | U::COPY_DST }
    }

    /// Creates `len` zeroed elements. Too large a buffer is an error, and the device lives on.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] past the largest buffer, [`Error::OutOfMemory`], and [`Error::Device`] if the device is lost.
    pub fn zeroed<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.buffer().zeroed(len)
    }

    /// Creates a copy of `data`. See [`Gpu::write`] for when it arrives.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] past the largest buffer, [`Error::OutOfMemory`], and [`Error::Device`] if the device is lost.
    pub fn upload<T: Pod>(&self, data: &[T]) -> Result<Buffer<T>> {
        self.buffer().upload(data)
    }

    /// Views your own buffer as all the whole elements that it holds.
    ///
    /// wgpu shows only a buffer's size and usage. You see to it that it is from this device, and
    /// neither mapped nor destroyed.
    pub fn wrap<T: Pod>(&self, raw: wgpu::Buffer) -> Buffer<T> {
        let len = raw.size().checked_div(size_of::<T>() as u64).unwrap_or(0);
        let len = usize::try_from(len).unwrap_or(usize::MAX);
        Buffer { raw, len, owner: self.0.device.id, padded: false, element: PhantomData }
    }
}
