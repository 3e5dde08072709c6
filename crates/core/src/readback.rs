use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use futures_channel::oneshot;

use crate::mapping::{Mapping, Outcome};
use crate::scaling::Scaling;
use crate::staging::StagingPool;
use crate::{Error, Gpu, ReadError, Recorder, Result, Slice, wgpu};

/// The first staging buffer starts with the read's serial number, then the GPU count. The data then starts on a line of the cache.
pub(crate) const HEADER_BYTES: u64 = 256;
const COUNT_AT: usize = 8;

/// Data on its way from the GPU: `.await` it on any executor, [`wait`](Self::wait) for it, or
/// call [`try_take`](Self::try_take) each frame.
///
/// It gives the true data or an error, never zeros or an earlier read's data. A slice with a GPU
/// length is copied to staging memory at its capacity, and cut to its length on the host.
///
/// ```
/// # use lanework_core::*;
/// # let gpu = Gpu::new_blocking()?;
/// let mut readback = gpu.read(&gpu.upload(&[1u32, 2])?)?;
/// let values = loop {
///     match readback.try_take()? {
///         Some(values) => break values,
///         None => std::thread::yield_now(), // Draw a frame.
///     }
/// };
/// assert_eq!(values, [1, 2]);
/// # Ok::<(), Error>(())
/// ```
#[must_use = "the data is dropped unless it is awaited, waited for or taken"]
pub struct Readback<T> {
    /// Staging buffers, each with how many of its bytes are in use. Empty once taken.
    pieces: Vec<(wgpu::Buffer, u64)>,
    mapping: Arc<Mapping>,
    receiver: oneshot::Receiver<Outcome>,
    /// What `receiver` gave, which it does only once.
    outcome: Option<Outcome>,
    /// wgpu maps a buffer even if the submit that should have filled it failed. This tells.
    serial: u64,
    /// Copies go in whole words, so up to 3 bytes may come before the first element.
    lead: usize,
    capacity: usize,
    /// With a GPU length, how the count gives it.
    scaling: Option<Scaling>,
    /// For a texture, the bytes that each row has, and how far each starts after the last.
    pub(crate) rows: Option<(usize, usize)>,
    element: PhantomData<fn() -> T>,
    /// Last, so that the buffers are freed before the device.
    gpu: Gpu,
}

impl<T: Pod> Readback<T> {
    pub(crate) fn record(rec: &mut Recorder<'_>, input: Slice<'_, T>) -> Result<Self> {
        let gpu = rec.gpu();
        let (length, input) = (input.length(), input.untyped());
        let count = length.count().map(Slice::untyped);
        input.check(gpu, "input", wgpu::BufferUsages::COPY_SRC)?;
        count.map_or(Ok(()), |count| count.check(gpu, "count", wgpu::BufferUsages::COPY_SRC))?;
        let bytes = input.byte_range();
        let (start, end) = (bytes.start / 4 * 4, bytes.end.next_multiple_of(4));
        if end > input.buffer().size() {
            let offset = bytes.end;
            return Err(Error::Misaligned { argument: "input".into(), offset, alignment: 4 });
        }

        let (total, piece_bytes) =
            (HEADER_BYTES + end - start, StagingPool::piece_bytes(&gpu.0.device));
        let pieces = (0..total.div_ceil(piece_bytes))
            .map(|index| piece_bytes.min(total - index * piece_bytes))
            .map(|used| Ok((gpu.0.staging.take(&gpu.0.device, used)?, used)))
            .collect::<Result<Vec<_>>>()?;
        let serial = gpu.0.staging.fresh_serial();
        let stamp = rec.constant(&[serial])?;
        let stamp = stamp.as_slice().untyped();

        let encoder = rec.encoder();
        let header = &pieces[0].0;
        encoder.copy_buffer_to_buffer(stamp.buffer(), stamp.byte_range().start, header, 0, 8);
        if let Some(count) = count {
            let from = count.byte_range().start;
            encoder.copy_buffer_to_buffer(count.buffer(), from, header, COUNT_AT as u64, 4);
        }
        let (mut from, mut to) = (start, HEADER_BYTES);
        for (piece, used) in &pieces {
            encoder.copy_buffer_to_buffer(input.buffer(), from, piece, to, used - to);
            (from, to) = (from + used - to, 0);
        }
        let (mapping, receiver) = Mapping::on_submit(encoder, &pieces);
        Ok(Self {
            gpu: gpu.clone(),
            pieces,
            mapping,
            receiver,
            outcome: None,
            serial,
            lead: (bytes.start - start) as usize,
            capacity: length.capacity(),
            scaling: count.map(|_| length.scaling()),
            rows: None,
            element: PhantomData,
        })
    }

    /// Blocks until the data is here. Fails, and does not hang, if the read has not been submitted.
    ///
    /// It polls the device, which runs your own callbacks. A panic in one of them passes through.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the data will never come.
    pub fn wait(mut self) -> Result<Vec<T>> {
        let outcome = self.block(None)?;
        self.take(outcome)
    }

    /// Blocks until `submission`, which has this read, is done.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn arrived(mut self, submission: Option<wgpu::SubmissionIndex>) -> Result<Self> {
        self.block(submission).map(|_| self)
    }

    /// [`wait`](Self::wait), into `data`. Returns how many elements it has put there.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn wait_into(mut self, data: &mut [T]) -> Result<usize> {
        let outcome = self.block(None)?;
        self.take_with(outcome, |views, len| {
            views.copy_to(bytemuck::cast_slice_mut(&mut data[..len]));
            len
        })
    }

    fn block(&mut self, submission: Option<wgpu::SubmissionIndex>) -> Result<Outcome> {
        // Another thread may be between submitting the read and asking for its mapping.
        const SUBMIT_GRACE: Duration = Duration::from_millis(250);
        let mut idle_since = None::<Instant>;
        loop {
            if let Some(outcome) = self.outcome() {
                return Ok(outcome);
            }
            if cfg!(target_family = "wasm") {
                return Err(ReadError::CannotBlock.into());
            }
            let is_overdue = idle_since.is_some_and(|since| since.elapsed() > SUBMIT_GRACE);
            self.gpu.0.poller.wait_for(submission.clone())?;
            self.mapping.look();
            if self.outcome().is_none() {
                self.gpu.check_alive().map_err(|_| ReadError::DeviceLost)?;
                if is_overdue {
                    return Err(ReadError::NotSubmitted.into());
                }
                idle_since.get_or_insert_with(Instant::now);
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }

    /// The data if it is here, and `None` if it is still on its way. Never blocks.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the data will never come, or has been taken.
    pub fn try_take(&mut self) -> Result<Option<Vec<T>>> {
        let Some(outcome) = self.outcome() else {
            self.gpu.0.poller.watch(&self.mapping);
            return Ok(None);
        };
        self.take(outcome).map(Some)
    }

    fn outcome(&mut self) -> Option<Outcome> {
        self.outcome = self.outcome.or_else(|| self.receiver.try_recv().ok().flatten());
        self.outcome
    }

    fn take(&mut self, outcome: Outcome) -> Result<Vec<T>> {
        let rows = self.rows;
        self.take_with(outcome, |views, len| {
            let mut data = bytemuck::zeroed_vec::<T>(len);
            views.copy_to(bytemuck::cast_slice_mut(&mut data));
            if let Some((used, pitch)) = rows {
                let (bytes, count) =
                    (bytemuck::cast_slice_mut::<T, u8>(&mut data), len * size_of::<T>() / pitch);
                (1..count)
                    .for_each(|row| bytes.copy_within(row * pitch..row * pitch + used, row * used));
                data.truncate(count * used / size_of::<T>());
            }
            data
        })
    }

    /// What `decode` makes of the mapped bytes, and how many elements they have.
    fn take_with<R>(
        &mut self,
        outcome: Outcome,
        decode: impl FnOnce(Views, usize) -> R,
    ) -> Result<R> {
        self.outcome = Some(outcome);
        outcome?;
        let data = self.views().map(|(views, len)| decode(views, len));
        for (piece, _) in self.pieces.drain(..) {
            if self.gpu.catch(|| piece.unmap()).is_ok() && data.is_ok() {
                self.gpu.0.staging.give_back(piece);
            }
        }
        Ok(data?)
    }

    fn views(&self) -> Result<(Views, usize), ReadError> {
        let views = self.pieces.iter().map(|(piece, used)| piece.get_mapped_range(..*used));
        let views: Vec<_> = views.collect::<Result<_, _>>().map_err(|_| ReadError::DeviceLost)?;
        let header = views.first().ok_or(ReadError::Taken)?;
        if header[..COUNT_AT] != self.serial.to_ne_bytes() {
            return Err(ReadError::SubmitFailed);
        }
        let count = bytemuck::pod_read_unaligned::<u32>(&header[COUNT_AT..COUNT_AT + 4]);
        let len = self.scaling.map_or(self.capacity, |scaling| scaling.apply(count));
        Ok((Views(views, HEADER_BYTES as usize + self.lead), len.min(self.capacity)))
    }
}

/// The mapped pieces of a read, and where its data starts in them.
struct Views(Vec<wgpu::BufferView>, usize);

impl Views {
    fn copy_to(self, mut unfilled: &mut [u8]) {
        let Self(views, mut from) = self;
        for view in &views {
            let data = &view[from.min(view.len())..];
            let (part, rest) = unfilled.split_at_mut(unfilled.len().min(data.len()));
            part.copy_from_slice(&data[..part.len()]);
            (unfilled, from) = (rest, from.saturating_sub(view.len()));
        }
    }
}

impl<T: Pod> Future for Readback<T> {
    type Output = Result<Vec<T>>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        // With no thread to look for it, an await inside one of the host's callbacks would not end.
        if !self.gpu.0.poller.is_allowed() {
            self.mapping.look();
        }
        if let Some(outcome) = self.outcome() {
            return Poll::Ready(self.take(outcome));
        }
        let received = Pin::new(&mut self.receiver).poll(context);
        if received.is_pending() {
            self.gpu.0.poller.watch(&self.mapping);
        }
        received.map(|outcome| self.take(outcome.unwrap_or(Err(ReadError::Dropped))))
    }
}

impl<T> fmt::Debug for Readback<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Readback").field("capacity", &self.capacity).finish_non_exhaustive()
    }
}
