//! Reading into the caller's own memory, as fast as the bus allows.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::mpsc::TrySendError::{Disconnected, Full};
use std::sync::mpsc::{SyncSender, sync_channel};

use bytemuck::Pod;

use crate::internal::lock;
use crate::readback::HEADER_BYTES;
use crate::{Error, Gpu, Readback, Result, Slice, version, wgpu};

/// With a read's header and any odd bytes it fits a staging buffer. Larger pieces leave the cache, and smaller ones cost more in submits.
const PIECE_BYTES: usize = (4 << 20) - 2 * HEADER_BYTES as usize;
/// Enough to keep the bus busy while the thread that submits them is held up.
const PIECES_ON_THEIR_WAY: usize = 4;
/// One thread copies out of staging memory at a fraction of the bus's rate.
const MOST_THREADS: usize = 16;

/// A read that has arrived, and where it goes.
type Piece<'a, T> = (Readback<T>, &'a mut [T]);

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
        // On OpenGL, threads take turns at the device.
        let helpers = if self.info().backend == wgpu::Backend::Gl {
            0
        } else {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            cores.min(MOST_THREADS).min(needed.div_ceil(each)).saturating_sub(1)
        };
        let (hand_over, handed) = sync_channel::<Piece<'_, T>>(helpers.div_ceil(2));
        let handed = Mutex::new(handed);
        let copy_handed = || -> Result<usize> {
            let pieces = std::iter::from_fn(|| lock(&handed).recv().ok());
            pieces.map(|(readback, part)| readback.wait_into(part)).sum()
        };
        std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, copy_handed);
            let helpers = Vec::from_iter((0..helpers).flat_map(spawn));
            let own = [self.fetch(input, data.chunks_mut(each), hand_over), copy_handed()];
            let joined = helpers.into_iter().map(|thread| thread.join());
            joined.map(|read| read.unwrap_or_else(|panic| resume_unwind(panic))).chain(own).sum()
        })
    }

    /// Submits and awaits a read for each of `parts`. One thread does all of that, since a thread that waits for the device
    /// holds up any that submits. It copies only the pieces that nobody is ready for, and returns how many elements those had.
    fn fetch<'a, T: Pod>(
        &self,
        input: Slice<'_, T>,
        mut parts: impl Iterator<Item = &'a mut [T]>,
        hand_over: SyncSender<Piece<'a, T>>,
    ) -> Result<usize> {
        let (mut coming, mut asked, mut read) = (VecDeque::new(), 0, 0);
        loop {
            for part in parts.by_ref().take(PIECES_ON_THEIR_WAY - coming.len()) {
                let range = asked..asked + part.len();
                asked = range.end;
                coming.push_back((self.submit_read(input.slice(range)?)?, part));
            }
            let Some(((readback, submission), part)) = coming.pop_front() else { return Ok(read) };
            if let Err(Full((readback, part)) | Disconnected((readback, part))) =
                hand_over.try_send((readback.arrived(submission)?, part))
            {
                read += readback.wait_into(part)?;
            }
        }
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
