//! Work on one chunk of a slice that is larger than a binding.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::traffic;
use crate::authoring::{Arguments, Chunks};
use crate::{Recorder, Result, Slice, parameters};

/// As in engine/input.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ChunkParams {
    origin: u32,
    capacity: u32,
    pub lead: u32,
}

parameters!(ChunkParams { origin, capacity, lead });

impl ChunkParams {
    pub fn of(range: &Range<usize>) -> Self {
        Self { origin: range.start as u32, capacity: range.len() as u32, lead: 0 }
    }

    /// With `lead` items of the previous chunk bound in front.
    pub fn after(self, lead: usize) -> Self {
        Self { lead: lead as u32, ..self }
    }
}

/// As much of an output as is bound for a chunk whose results begin at a place that only the GPU knows.
pub(crate) struct Window {
    pub places: Range<usize>,
    /// It is the right one if they begin from `first` to `last`. They then end by the end of `places`.
    pub first: u32,
    pub last: u32,
}

impl Window {
    /// Those of an output of `capacity`, for results that begin no later than `latest`.
    pub fn all(chunks: Chunks, latest: usize, capacity: usize) -> impl Iterator<Item = Self> {
        let size = chunks.size();
        let last = if chunks.count() == 1 { 0 } else { latest.min(capacity) / size };
        (0..=last).map(move |at| Self {
            places: at * size..(at * size).saturating_add(size.saturating_mul(2)).min(capacity),
            first: (at * size) as u32,
            last: if at == last { u32::MAX } else { ((at + 1) * size - 1) as u32 },
        })
    }
}

/// Records a job that only writes. `write` gets the index of each chunk's first element, and the chunk.
pub(crate) fn for_each_chunk<T: Pod>(
    rec: &mut Recorder<'_>,
    label: &'static str,
    output: Slice<'_, T>,
    mut write: impl FnMut(&mut Recorder<'_>, u32, Slice<'_, T>) -> Result<()>,
) -> Result<()> {
    Arguments::new().maps(("output", output), ("output", output)).check(rec.gpu())?;
    let chunks = Chunks::new(rec.gpu(), "output", output.capacity(), &[output.untyped()])?;
    rec.batch(label, traffic(output.length(), size_of::<T>()), |rec| {
        chunks.ranges().try_for_each(|range| write(rec, range.start as u32, output.slice(range)?))
    })
}
