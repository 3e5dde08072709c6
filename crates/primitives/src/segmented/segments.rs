use bytemuck::{Pod, Zeroable};

use crate::authoring::Arguments;
use crate::{Error, Result, Slice, parameters};

/// How an input is cut into segments. The speed of a fold does not depend on how their sizes vary.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let sum = SegmentedReduce::new(&kernels, Operator::sum())?;
/// let (values, offsets, totals) = (gpu.upload(&[1u32, 2, 3, 4])?, gpu.upload(&[0, 3, 3, 4])?, gpu.zeroed(3)?);
/// gpu.run(|rec| sum.record(rec, &values, Segments::offsets(&offsets), &totals))?;
/// assert_eq!(gpu.read(&totals)?.wait()?, [6, 0, 4]);
/// # Ok::<(), Error>(())
/// ```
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

    /// The most segments that there can be, if they suit so many `items`.
    pub(crate) fn capacity(&self, items: usize) -> Result<usize> {
        let cuts = match self.0 {
            Cuts::Offsets(offsets) => offsets.capacity(),
            Cuts::Rows(width) if width > 0 && items.is_multiple_of(width as usize) => {
                items / width as usize + 1
            }
            Cuts::Rows(width) => {
                let reason = format!("{items} items are not whole rows of {width}");
                return Err(Error::invalid("segments", reason));
            }
        };
        let most = items as u64 + cuts as u64;
        Error::check_limit("the number of items and segments", most, 1 << 31, "2^31 together")?;
        Ok(cuts.saturating_sub(1))
    }

    pub(crate) fn as_offsets(&self) -> Option<Slice<'a, u32>> {
        if let Cuts::Offsets(offsets) = self.0 { Some(offsets) } else { None }
    }

    pub(crate) fn params(&self) -> CutParams {
        // No row is wider than the input unless that is empty.
        CutParams { width: if let Cuts::Rows(width) = self.0 { width.min(1 << 31) } else { 0 } }
    }

    /// `arguments`, with the offsets if there are any.
    pub(crate) fn among(&self, arguments: Arguments<'a>) -> Arguments<'a> {
        self.as_offsets().into_iter().fold(arguments, |all, offsets| all.reads("offsets", offsets))
    }
}

/// As in cuts.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CutParams {
    pub width: u32,
}

parameters!(CutParams { width });
