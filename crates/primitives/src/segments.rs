//! Cutting an input into segments.

use crate::authoring::Arguments;
use crate::plumbing::compile;
use crate::{
    Argument, Error, Grid, Kernel, KernelCache, Length, Recorder, Result, Slice, parameters,
};
use bytemuck::{Pod, Zeroable};

/// How an input is cut into segments. Speed does not depend on how their sizes vary.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Segments<'a>(Cuts<'a>);

#[derive(Clone, Copy, Debug)]
enum Cuts<'a> {
    Offsets(Slice<'a, u32>),
    Rows(u32),
}

impl<'a> Segments<'a> {
    /// Segment s is the items from `offsets[s]` up to `offsets[s + 1]`, so n + 1 offsets make n
    /// segments, as from [`ScanOptions::offsets`](crate::ScanOptions::offsets).
    ///
    /// An offset past the input's length counts as that length. Offsets that are not sorted give
    /// unspecified values, within the output and in bounded time.
    pub fn offsets(offsets: impl Into<Slice<'a, u32>>) -> Self {
        Self(Cuts::Offsets(offsets.into()))
    }

    /// Rows of `width` items, which must divide the input's capacity. A row that a GPU length cuts
    /// short is left out.
    pub fn rows(width: u32) -> Self {
        Self(Cuts::Rows(width))
    }

    /// The most segments that there can be.
    pub(crate) fn capacity(&self, items: usize) -> Result<usize> {
        match self.0 {
            Cuts::Offsets(offsets) => Ok(offsets.capacity().saturating_sub(1)),
            Cuts::Rows(width) if width > 0 && items.is_multiple_of(width as usize) => {
                Ok(items / width as usize)
            }
            Cuts::Rows(width) => Err(Error::invalid(
                "segments",
                format!("{items} items are not whole rows of {width}"),
            )),
        }
    }

    fn as_offsets(&self) -> Option<Slice<'a, u32>> {
        if let Cuts::Offsets(offsets) = self.0 { Some(offsets) } else { None }
    }

    /// `arguments`, with the offsets if there are any.
    pub(crate) fn among(&self, arguments: Arguments<'a>) -> Arguments<'a> {
        self.as_offsets().into_iter().fold(arguments, |all, offsets| all.reads("offsets", offsets))
    }
}

/// As in mark_segments.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Rows {
    width: u32,
}

parameters!(Rows { width });

/// Merges the segments' bounds into the items; see mark_segments.wgsl.
#[derive(Clone, Debug)]
pub(crate) struct Marker(Kernel);

impl Marker {
    pub(crate) fn new(kernels: &KernelCache) -> Result<Self> {
        compile(kernels, &lanework_recipes::segmented::marker(kernels.tuning()), "mark_segments")
            .map(Self)
    }

    /// Marks, then hands `emit` the directory and the number of positions.
    pub(crate) fn record(
        &self,
        rec: &mut Recorder<'_>,
        items: Length<'_>,
        segments: Segments<'_>,
        emit: impl FnOnce(&mut Recorder<'_>, Argument<'_>, Length<'_>) -> Result<()>,
    ) -> Result<()> {
        let offsets = segments.as_offsets();
        let markers =
            offsets.map_or(segments.capacity(items.capacity())? + 1, |offsets| offsets.capacity());
        let most = items.capacity() as u64 + markers as u64;
        Error::check_limit("the number of items and segments", most, 1 << 31, "2^31 together")?;

        let entries = (most as usize).div_ceil(32);
        let (directory, positions) =
            (rec.scratch::<[u32; 2]>(entries + 1)?, rec.scratch::<u32>(1)?);
        // No row is wider than the input unless that is empty.
        let width = if let Cuts::Rows(width) = segments.0 { width.min(1 << 31) } else { 0 };
        let rows = Rows { width };
        let bindings = (offsets, &directory, &positions, Argument::checked_params(&rows), items);
        self.0.record(rec, bindings, Grid::over(entries.max(1)))?;

        let is_counted = items.count().is_some()
            || offsets.is_some_and(|offsets| offsets.length().count().is_some());
        let length = if is_counted {
            Length::counted(&positions, most as usize)?
        } else {
            (most as usize).into()
        };
        emit(rec, (&directory).into(), length)
    }
}
