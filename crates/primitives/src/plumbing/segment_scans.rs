//! What the scans by key and by segment share.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::Variant;
use lanework_recipes::engine::{Fold, Source};

use super::ScanEngines;
use crate::fold::Scans;
use crate::{
    Argument, Bindings, Input, KernelCache, Length, Prefix, Recorder, Result, Slice, parameters,
};

/// As in scan_by_key.wgsl and segmented_scan.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ScanParams {
    inclusive: u32,
}

parameters!(ScanParams { inclusive });

/// A scan that starts afresh in each segment.
#[derive(Clone, Debug)]
pub(crate) struct SegmentScans {
    first: ScanEngines,
    /// The second scan of a monotonic sum.
    rising: Option<ScanEngines>,
}

impl SegmentScans {
    pub fn new(
        kernels: &KernelCache,
        (first, rising): Scans,
        variant: impl Fn(&Fold, Source) -> Variant,
    ) -> Result<Self> {
        let engines =
            |fold, usual| ScanEngines::new(kernels, usual, |source| variant(&fold, source));
        Ok(Self {
            first: engines(first, Source::Separate)?,
            rising: rising.map(|rising| engines(rising, Source::InPlace)).transpose()?,
        })
    }

    /// Scans `length` positions. `segments` binds whatever tells where they start.
    pub fn record<In: Pod, Out: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        segments: &[(&str, Argument<'_>)],
        (input, output): (&Input<'_, '_, In>, Slice<'_, Out>),
        (prefix, length): (Prefix, Length<'_>),
    ) -> Result<()> {
        let [asked, inclusive] =
            [prefix, Prefix::Inclusive].map(|it| ScanParams { inclusive: it.as_word() });
        let completed = |users, prefix| {
            let all = segments.iter().fold(users, |all, &(name, of)| Bindings::bind(all, name, of));
            all.bind("scan_params", Argument::checked_params(prefix))
        };
        let first =
            completed(input.bindings(), if self.rising.is_some() { &inclusive } else { &asked });
        self.first.record(rec, first, (input.slice, output), length)?;
        self.rising.iter().try_for_each(|rising| {
            rising.record(rec, completed(Bindings::new(), &asked), (output, output), length)
        })
    }
}
