//! The differences between the supported wgpu versions.

use crate::wgpu;

/// The major version of the re-exported [`wgpu`].
pub const WGPU_VERSION: u32 = if cfg!(feature = "wgpu31") { 31 } else { 30 };

/// Submits, and gives the index to wait for. A browser has none.
pub(crate) fn submit(
    queue: &wgpu::Queue,
    commands: Option<wgpu::CommandBuffer>,
) -> Option<wgpu::SubmissionIndex> {
    #[cfg(feature = "wgpu31")]
    return queue.submit(commands);
    #[cfg(not(feature = "wgpu31"))]
    return Some(queue.submit(commands));
}
