//! Bevy's buffers as slices.

use bevy::render::render_resource::{Buffer, RawBufferVec};
use bevy::render::storage::GpuShaderBuffer;
use lanework::bytemuck::Pod;
use lanework::{Error, Result, Slice};

/// A buffer of Bevy's that a primitive can read or write.
///
/// ```
/// # use bevy::render::storage::GpuShaderBuffer;
/// # use lanework_bevy::*;
/// fn sort_in_place(rec: &mut Recorder<'_>, sort: &Sort<f32>, depths: &GpuShaderBuffer) -> Result<()> {
///     let depths = depths.elements()?;
///     sort.record(rec, depths, depths, SortOptions::ascending()).map(drop)
/// }
/// ```
pub trait Elements<T: Pod> {
    /// All that it holds.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if its size is no whole number of elements, or a `RawBufferVec` has not been written to the GPU.
    fn elements(&self) -> Result<Slice<'_, T>>;
}

impl<T: Pod> Elements<T> for Buffer {
    fn elements(&self) -> Result<Slice<'_, T>> {
        let (bytes, size) = (self.size() as usize, size_of::<T>());
        if bytes.checked_rem(size) != Some(0) {
            return Err(Error::invalid(
                "buffer",
                format!("it is {bytes} bytes, and an element is {size}"),
            ));
        }
        Slice::from_raw(self, 0, bytes / size)
    }
}

impl<T: Pod> Elements<T> for GpuShaderBuffer {
    fn elements(&self) -> Result<Slice<'_, T>> {
        self.buffer.elements()
    }
}

impl<T: Pod> Elements<T> for RawBufferVec<T> {
    fn elements(&self) -> Result<Slice<'_, T>> {
        let written = self.buffer().filter(|_| self.len() <= self.capacity());
        let unwritten = || {
            Error::invalid(
                "buffer",
                "it is not on the GPU; call `write_buffer`, or `reserve` if it is empty",
            )
        };
        Slice::from_raw(written.ok_or_else(unwritten)?, 0, self.len())
    }
}

#[cfg(test)]
mod tests {
    use bevy::render::render_resource::BufferUsages;
    use bevy::render::renderer::{RenderDevice, RenderQueue};
    use lanework::Gpu;

    use super::*;

    #[test]
    fn a_vector_has_its_length_and_not_its_capacity() {
        let gpu = Gpu::new_blocking().unwrap();
        let (device, queue) =
            (RenderDevice::from(gpu.device().clone()), RenderQueue::new(gpu.queue().clone()));
        let mut values = RawBufferVec::new(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        values.extend([1u32, 2, 3]);
        assert!(matches!(values.elements(), Err(Error::Invalid { .. })));

        values.reserve(5, &device);
        values.write_buffer(&device, &queue);
        assert_eq!(gpu.read(values.elements().unwrap()).unwrap().wait().unwrap(), [1, 2, 3]);
        let pairs = Elements::<[u32; 2]>::elements(values.buffer().unwrap());
        assert!(pairs.unwrap_err().to_string().contains("it is 20 bytes, and an element is 8"));
    }
}
