use std::ops::{Range, RangeInclusive};

use bytemuck::{Pod, Zeroable};

use crate::{Error, Result, Scalar, parameters};

/// What can be put in bins: an integer of up to 32 bits, or `f32`.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// fn histogram_of<K: BinKey>(kernels: &KernelCache) -> Result<Histogram<K>> {
///     Histogram::new(kernels)
/// }
/// histogram_of::<u8>(&kernels)?;
/// # Ok::<(), Error>(())
/// ```
pub trait BinKey: Scalar {}

impl BinKey for u8 {}
impl BinKey for i8 {}
impl BinKey for u16 {}
impl BinKey for i16 {}
impl BinKey for u32 {}
impl BinKey for i32 {}
impl BinKey for f32 {}

/// Which key goes in which bin. There are as many bins as the output has elements.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let histogram = Histogram::new(&kernels)?;
/// let (keys, counts) = (gpu.upload(&[0.1, 0.5, 0.9, 1.0])?, gpu.zeroed(2)?);
/// gpu.run(|rec| histogram.record(rec, &keys, &counts, Bins::even(0.0..1.0)))?;
/// assert_eq!(gpu.read(&counts)?.wait()?, [1, 2]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Bins<K> {
    first: K,
    /// Only for floats.
    end: Option<f32>,
    includes_end: bool,
}

impl<K: BinKey + Eq> Bins<K> {
    /// A bin for each integer: bin b counts the keys that equal `first + b`.
    pub fn starting_at(first: K) -> Self {
        Self { first, end: None, includes_end: false }
    }
}

impl Bins<f32> {
    /// Bins of one width over any finite range. A key in the range goes in bin
    /// `(key - start) * bins / (end - start)`, worked out exactly and rounded down. So a key on an
    /// edge is in the bin above it.
    pub fn even(range: Range<f32>) -> Self {
        Self { first: range.start, end: Some(range.end), includes_end: false }
    }

    /// The same, but the last bin takes the range's end too, as in numpy. That suits a range from the
    /// least key to the greatest.
    pub fn even_inclusive(range: RangeInclusive<f32>) -> Self {
        Self { first: *range.start(), end: Some(*range.end()), includes_end: true }
    }
}

/// As in bins.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Integers {
    first: u32,
}

parameters!(Integers { first });

/// As in find_edges.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Ends {
    low: u32,
    high: u32,
}

parameters!(Ends { low, high });

/// What the shaders need for a number of even bins.
pub(crate) struct EvenBins {
    pub range: Ends,
    pub estimate: Estimate,
}

/// As in bins.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Estimate {
    first: i32,
    last: i32,
    scale: f32,
    scaled_low: f32,
    bins_per_unit: f32,
    slack: f32,
    first_step: u32,
    tick_bits: u32,
    ticks_per_unit: f32,
    tick_origin: f32,
}

parameters!(Estimate {
    first,
    last,
    scale,
    scaled_low,
    bins_per_unit,
    slack,
    first_step,
    tick_bits,
    ticks_per_unit,
    tick_origin
});

impl<K: BinKey> Bins<K> {
    pub(crate) fn integers(&self) -> Integers {
        // A shader holds a narrow key in a whole word.
        let bytes = bytemuck::bytes_of(&self.first);
        let is_negative = K::KIND.is_signed() && bytes[bytes.len() - 1] >= 0x80;
        let mut word = [0xff * u8::from(is_negative); 4];
        word.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
        Integers { first: u32::from_le_bytes(word) }
    }

    /// `None` for integers.
    pub(crate) fn even_bins(&self, bins: usize) -> Result<Option<EvenBins>> {
        let Some(end) = self.end else { return Ok(None) };
        let start: f32 = bytemuck::cast(self.first);
        if !(start.is_finite() && end.is_finite() && start < end) {
            let reason = format!("{start}..{end} is not a finite range from lower to higher");
            return Err(Error::invalid("bins", reason));
        }
        Error::check_limit("the number of bins", bins as u64, 1 << 30, "2^30 even bins")?;

        let exponent = (start.abs().max(end.abs()).to_bits() >> 23).clamp(1, 253);
        let scale = f32::from_bits((254 - exponent) << 23);
        let tick_bits = 23u32.saturating_sub(bins.next_power_of_two().ilog2());
        let (bins, width) = (bins as f64, f64::from(end) - f64::from(start));
        let (bins_per_unit, ticks_per_bin) =
            (bins / (width * f64::from(scale)), f64::from(1 << tick_bits));
        // Four roundings of at most 2^-23 each, and a key that is flushed to zero.
        let slack = bins * (2f64.powi(-21) + f64::from(f32::MIN_POSITIVE) / width);
        // One more for the rounding to a tick. With half a bin of slack no key is sure, so that is enough.
        let tick_slack = ((slack * ticks_per_bin).ceil() + 1.0).min(ticks_per_bin / 2.0).ceil();
        let estimate = Estimate {
            first: ordinal(start),
            last: ordinal(end) - i32::from(!self.includes_end),
            scale,
            scaled_low: start * scale,
            bins_per_unit: bins_per_unit as f32,
            slack: slack as f32,
            first_step: 1 << ((2.0 * slack).min(bins) as u32 + 1).ilog2(),
            tick_bits,
            ticks_per_unit: (bins_per_unit * ticks_per_bin) as f32,
            tick_origin: (f64::from(1 << 23) + tick_slack) as f32,
        };
        Ok(Some(EvenBins { range: Ends { low: start.to_bits(), high: end.to_bits() }, estimate }))
    }
}

/// Floats in their order, with both zeros as 0.
fn ordinal(key: f32) -> i32 {
    let size = key.abs().to_bits() as i32;
    if key < 0.0 { -size } else { size }
}
