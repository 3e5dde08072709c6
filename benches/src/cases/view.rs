//! The part of the data that a case takes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use lanework_primitives::{Buffer, KernelCache, Slice};

use crate::Data;

/// More copies of a count than a recorder remembers.
const COUNTS: usize = 128;
/// The capacity of [`Part::Frame`].
pub const FRAME: usize = 1 << 24;

#[derive(Clone, Copy)]
pub enum Part {
    All,
    /// An odd offset, and so a ragged length too.
    FromOne,
    /// The first 1%, by a GPU length.
    Percent,
    /// A sixteenth of 2^24 words, with its length on the host or on the GPU.
    Frame {
        is_counted: bool,
    },
}

/// A [`Part`] of buffers of one length.
#[derive(Clone)]
pub struct View {
    start: usize,
    end: usize,
    capacity: usize,
    counts: Option<Buffer<u32>>,
    turn: Arc<AtomicUsize>,
}

impl View {
    pub fn new(kernels: &KernelCache, data: &Data, part: Part) -> Result<Self> {
        let (len, frame) = (data.words.len(), data.words.len().min(FRAME));
        let (start, end, capacity) = match part {
            Part::All => (0, len, None),
            Part::FromOne => (1, len, None),
            Part::Percent => (0, len / 100, Some(len)),
            Part::Frame { is_counted } => (0, frame / 16, is_counted.then_some(frame)),
        };
        let counts = capacity.map(|_| kernels.gpu().upload(&[end as u32; COUNTS])).transpose()?;
        Ok(Self { start, end, capacity: capacity.unwrap_or(end), counts, turn: Arc::default() })
    }

    /// Moves on to another copy of the count, so that each call has to resolve its own.
    pub fn afresh(&self) -> &Self {
        self.turn.fetch_add(1, Relaxed);
        self
    }

    pub fn of<'a>(
        &'a self,
        buffer: &'a Buffer<u32>,
    ) -> lanework_primitives::Result<Slice<'a, u32>> {
        let (slice, at) =
            (buffer.slice(self.start..self.capacity)?, self.turn.load(Relaxed) % COUNTS);
        self.counts.iter().try_fold(slice, |slice, counts| slice.counted(counts.slice(at..=at)?))
    }

    pub fn words<'a>(&self, data: &'a Data) -> &'a [u32] {
        self.part_of(&data.words)
    }

    pub fn part_of<'a>(&self, words: &'a [u32]) -> &'a [u32] {
        &words[self.start..self.end]
    }
}
