use std::collections::VecDeque;
use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use crate::profile::Sample;
use crate::queries::Queries;
use crate::{Error, Gpu, Profile, ReadError, Readback, Result};

type Read = Result<Vec<u64>>;

/// Passes whose times are on their way.
pub(crate) struct Sampled {
    pub samples: Vec<Sample>,
    pub ticks: Option<Ticks>,
}

pub(crate) struct Ticks {
    pub queries: Queries,
    pub readback: Readback<u64>,
    /// Where `readback` is submitted late, a read of nothing in the encoder that has the passes.
    pub witness: Option<(Readback<u64>, Gpu)>,
}

impl Ticks {
    fn wait(self) -> (Read, Queries) {
        let Self { queries, readback, witness } = self;
        let read = match (readback.wait(), witness) {
            // The callback that submits it may be held up on another thread, for any time.
            (Err(Error::Read(ReadError::NotSubmitted)), Some((witness, gpu))) => {
                witness.wait().and_then(|_| gpu.run(|rec| queries.read(rec))?.wait())
            }
            (read, witness) => {
                recycle(witness);
                read
            }
        };
        (read, queries)
    }
}

/// Only a read that is taken gives its staging buffer back.
fn recycle(witness: Option<(Readback<u64>, Gpu)>) {
    drop(witness.map(|(mut read, _)| read.try_take()));
}

/// A frame's [`Profile`], on its way from the GPU. Like a [`Readback`], it can be awaited, waited
/// for, or tried each frame.
///
/// The passes of an encoder that was dropped or refused are in the profile, marked invalid.
///
/// ```
/// # use lanework_profiler::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let profiler = Profiler::new(&gpu).unwrap_or_default();
/// let mut pending = profiler.end_frame();
/// let profile = loop {
///     match pending.try_take()? {
///         Some(profile) => break profile,
///         None => std::thread::yield_now(), // Draw the next frame.
///     }
/// };
/// # Ok::<(), Error>(())
/// ```
#[must_use = "the profile is dropped unless it is awaited, waited for or taken"]
pub struct PendingProfile {
    waiting: VecDeque<Sampled>,
    timed: Result<Vec<Sample>>,
}

impl PendingProfile {
    pub(crate) fn new(frame: Result<Vec<Sampled>>) -> Self {
        match frame {
            Ok(waiting) => Self { waiting: waiting.into(), timed: Ok(Vec::new()) },
            Err(error) => Self { waiting: VecDeque::new(), timed: Err(error) },
        }
    }

    /// Blocks until the frame's work is done. Fails if some of it has not been submitted.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the timestamps will never come, and [`Error::ForeignGpu`] if it observed a recorder of another device.
    pub fn wait(mut self) -> Result<Profile> {
        while let Some(Sampled { samples, ticks }) = self.waiting.pop_front() {
            self.accept(samples, ticks.map(Ticks::wait));
        }
        self.finish()
    }

    /// The profile if it is here, and `None` if it is still on its way. Never blocks.
    ///
    /// # Errors
    ///
    /// As [`wait`](Self::wait) has, and once the profile has been taken.
    pub fn try_take(&mut self) -> Result<Option<Profile>> {
        self.advance(|readback| readback.try_take().transpose()).transpose()
    }

    fn advance(
        &mut self,
        mut try_read: impl FnMut(&mut Readback<u64>) -> Option<Read>,
    ) -> Option<Result<Profile>> {
        while let Some(next) = self.waiting.front_mut() {
            let read = match &mut next.ticks {
                Some(ticks) => Some(try_read(&mut ticks.readback)?),
                None => None,
            };
            let Sampled { samples, ticks } = self.waiting.pop_front()?;
            let (queries, witness) = ticks.map(|ticks| (ticks.queries, ticks.witness)).unzip();
            recycle(witness.flatten());
            self.accept(samples, read.zip(queries));
        }
        Some(self.finish())
    }

    fn accept(&mut self, mut samples: Vec<Sample>, read: Option<(Read, Queries)>) {
        match read {
            Some((Ok(ticks), queries)) => {
                samples
                    .iter_mut()
                    .zip(queries.settle(&ticks))
                    .for_each(|(sample, time)| sample.time = time);
            }
            Some((Err(Error::Read(ReadError::Dropped | ReadError::SubmitFailed)), ..)) | None => {}
            Some((Err(error), ..)) => {
                self.waiting.clear();
                self.timed = Err(error);
            }
        }
        if let Ok(timed) = &mut self.timed {
            timed.append(&mut samples);
        }
    }

    fn finish(&mut self) -> Result<Profile> {
        std::mem::replace(&mut self.timed, Err(ReadError::Taken.into())).map(Profile::from_samples)
    }
}

impl Future for PendingProfile {
    type Output = Result<Profile>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let try_read = |readback: &mut Readback<u64>| match Pin::new(readback).poll(context) {
            Poll::Ready(read) => Some(read),
            Poll::Pending => None,
        };
        self.advance(try_read).map_or(Poll::Pending, Poll::Ready)
    }
}

impl fmt::Debug for PendingProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingProfile").finish_non_exhaustive()
    }
}
