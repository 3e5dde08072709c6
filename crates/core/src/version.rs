//! The differences between the supported wgpu versions.

use crate::wgpu;

/// The major version of the re-exported [`wgpu`].
pub const WGPU_VERSION: u32 = if cfg!(feature = "wgpu31-bare") { 31 } else { 30 };

/// Submits, and gives the index to wait for. A browser has none.
pub(crate) fn submit(
    queue: &wgpu::Queue,
    commands: Option<wgpu::CommandBuffer>,
) -> Option<wgpu::SubmissionIndex> {
    #[cfg(feature = "wgpu31-bare")]
    return queue.submit(commands);
    #[cfg(not(feature = "wgpu31-bare"))]
    return Some(queue.submit(commands));
}

/// A 2-D texture with one mip level.
pub(crate) fn create_texture(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    [width, height]: [u32; 2],
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("texture"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        #[cfg(feature = "wgpu31-bare")]
        texture_binding_view_dimension: None,
    })
}
