//! Writing host data into buffers.

use bytemuck::Pod;

use crate::{Gpu, Result, Slice, version, wgpu};

/// Running out of staging memory loses the device, so at most two pieces are staged at once.
pub(crate) const PIECE_BYTES: usize = 16 << 20;

impl Gpu {
    /// Overwrites `output` with `data`, which must be as long.
    ///
    /// Like [`wgpu::Queue::write_buffer`], this lands before everything in the next submit. Data
    /// over 16 MiB goes in pieces that are submitted and waited for, to bound staging memory.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignGpu`](crate::Error::ForeignGpu) or [`Error::MissingUsage`](crate::Error::MissingUsage) for a buffer that
    /// cannot be used so, [`Error::Length`](crate::Error::Length) if they differ in length,
    /// [`Error::Misaligned`](crate::Error::Misaligned) unless `output` is whole words, and
    /// [`Error::Invalid`](crate::Error::Invalid) for a GPU length.
    pub fn write<'a, T: Pod>(&self, output: impl Into<Slice<'a, T>>, data: &[T]) -> Result<()> {
        let output = output.into().untyped();
        output.check_capacity("output", data.len())?;
        let mut offset = output.copy_range(self, "output", wgpu::BufferUsages::COPY_DST)?.start;
        let bytes: &[u8] = bytemuck::cast_slice(data);
        let (words, tail) = bytes.split_at(bytes.len() / 4 * 4);

        let mut in_flight = None;
        for piece in words.chunks(PIECE_BYTES) {
            self.catch(|| self.queue().write_buffer(output.buffer(), offset, piece))?;
            offset += piece.len() as u64;
            if words.len() > PIECE_BYTES {
                self.flush_piece(&mut in_flight)?;
            }
        }
        if !tail.is_empty() {
            let mut word = [0; 4];
            word[..tail.len()].copy_from_slice(tail);
            self.catch(|| self.queue().write_buffer(output.buffer(), offset, &word))?;
        }
        Ok(())
    }

    /// Submits the piece that has just been written, and waits for the one that was `in_flight`.
    pub(crate) fn flush_piece(&self, in_flight: &mut Option<wgpu::SubmissionIndex>) -> Result<()> {
        let earlier = std::mem::replace(in_flight, version::submit(self.queue(), None));
        Ok(earlier.map_or(Ok(()), |earlier| self.0.poller.wait_for(Some(earlier)))?)
    }
}
