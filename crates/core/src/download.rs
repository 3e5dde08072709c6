//! Reading into the caller's own memory, as fast as the bus allows.

use std::panic::resume_unwind;
use std::sync::Mutex;

use bytemuck::Pod;

use crate::internal::lock;
use crate::{Error, Gpu, Readback, Result, Slice, version, wgpu};

/// With a read's header it just fits a staging buffer, of which the pool keeps two for every thread.
const PIECE_BYTES: usize = (16 << 20) - 256;
/// One thread copies out of staging memory at a fraction of the bus's rate.
const MOST_THREADS: usize = 8;

impl Gpu {
    /// Reads `input`, or its counted part, into the start of `data`, and returns how many elements that is. It blocks.
    ///
    /// For a large slice it is the quickest way: it allocates nothing, and several threads copy while more is on its way. So
    /// it is several submits, and sees any write that another thread submits meanwhile.
    ///
    /// ```
    /// # use lanework_core::*;
    /// # let gpu = Gpu::new_blocking()?;
    /// let (buffer, mut data) = (gpu.upload(&[1u32, 2, 3])?, [0; 4]);
    /// assert_eq!((gpu.read_into(&buffer, &mut data)?, data), (3, [1, 2, 3, 0]));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Length`] if `data` is shorter than the capacity of `input`, and otherwise as [`read`](Self::read) and
    /// [`Readback::wait`]. After one of those, `data` may have some of the elements.
    pub fn read_into<'a, T: Pod + Send>(
        &self,
        input: impl Into<Slice<'a, T>>,
        data: &mut [T],
    ) -> Result<usize> {
        let input = input.into();
        let (len, needed, each) =
            (data.len(), input.capacity(), (PIECE_BYTES / size_of::<T>().max(1)).max(1));
        let data = data.get_mut(..needed).ok_or_else(|| Error::Length {
            argument: "data".into(),
            len,
            needed,
        })?;
        let pieces = Mutex::new(data.chunks_mut(each).enumerate());
        let submit_next = || {
            let next = lock(&pieces).next();
            next.map(|(at, part)| {
                self.submit_read(input.slice(at * each..at * each + part.len())?)
                    .map(|read| (read, part))
            })
            .transpose()
        };
        // Each thread has its next piece on the way while it copies one.
        let work = || -> Result<usize> {
            let (mut next, mut read) = (submit_next()?, 0);
            while let Some(((readback, submission), part)) = next {
                next = submit_next()?;
                read += readback.wait_into(submission, part)?;
            }
            Ok(read)
        };
        // On OpenGL, threads take turns at the device.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = if self.info().backend == wgpu::Backend::Gl {
            1
        } else {
            cores.min(MOST_THREADS).min(needed.div_ceil(each))
        };
        std::thread::scope(|scope| {
            let others = Vec::from_iter(
                (1..threads).flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, work)),
            );
            let own = work();
            others
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
                .chain([own])
                .sum()
        })
    }

    fn submit_read<T: Pod>(
        &self,
        input: Slice<'_, T>,
    ) -> Result<(Readback<T>, Option<wgpu::SubmissionIndex>)> {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        let readback = self.recorder(&mut encoder).read(input)?;
        Ok((readback, self.catch(|| version::submit(self.queue(), Some(encoder.finish())))?))
    }
}
