//! Histograms.

use anyhow::Result;
use lanework_primitives::{Bins, Histogram, KernelCache};
use lanework_testkit::reference;

use super::{Case, Kind, case, expect};
use crate::Data;

const FAMILY: &str = "histogram";

pub const CASES: &[Kind] = &[
    case(FAMILY, "histogram", |k, d| histogram(k, d, 256, Keys::Even)).headline(),
    case(FAMILY, "histogram_all_equal", |k, d| histogram(k, d, 256, Keys::Equal))
        .against("histogram"),
    case(FAMILY, "histogram_256_u8", histogram_u8),
    case(FAMILY, "histogram_256_f32", |k, d| histogram_f32(k, d, 24)),
    case(FAMILY, "histogram_f32_on_edges", |k, d| histogram_f32(k, d, 8))
        .against("histogram_256_f32"),
    case(FAMILY, "histogram_65536", |k, d| histogram(k, d, 1 << 16, Keys::Even))
        .against("histogram"),
    case(FAMILY, "histogram_65536_half_in_one", |k, d| histogram(k, d, 1 << 16, Keys::HalfInOne))
        .against("histogram_65536"),
    case(FAMILY, "histogram_2^20_bins", |k, d| histogram(k, d, 1 << 20, Keys::Even))
        .against("histogram"),
    case(FAMILY, "histogram_2^20_all_equal", |k, d| histogram(k, d, 1 << 20, Keys::Equal))
        .against("histogram_2^20_bins"),
];

/// How keys fall among the bins.
#[derive(Clone, Copy)]
pub enum Keys {
    Even,
    /// Bin n is as likely as 1 / (n + 1).
    Zipf,
    HalfInOne,
    Equal,
}

impl Keys {
    pub fn of(self, word: u32, bins: u32) -> u32 {
        let even = ((u64::from(word) * u64::from(bins)) >> 32) as u32;
        match self {
            Self::Even => even,
            Self::Zipf => {
                ((bins as f32 + 1.0).powf(crate::data::unit(word)) as u32 - 1).min(bins - 1)
            }
            Self::HalfInOne if word % 2 == 1 => even,
            Self::HalfInOne | Self::Equal => bins / 3,
        }
    }
}

pub fn histogram(kernels: &KernelCache, data: &Data, bins: u32, keys: Keys) -> Result<Case> {
    let keys = data.mapped(|word| keys.of(word, bins));
    let expected = reference::histogram(bins as usize, keys.iter().map(|&key| key as usize));
    let (histogram, keys) = (Histogram::new(kernels)?, kernels.gpu().upload(&keys)?);
    Case::new(
        kernels.gpu().zeroed(bins as usize)?,
        move |rec, counts| histogram.record(rec, &keys, counts, Bins::starting_at(0)),
        move |gpu, _, counts| expect(gpu, counts, expected.iter().copied()),
    )
}

fn histogram_u8(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let keys = data.mapped(|word| (word >> 24) as u8);
    let expected = reference::histogram(256, keys.iter().map(|&key| key.into()));
    let (histogram, keys) = (Histogram::new(kernels)?, kernels.gpu().upload(&keys)?);
    Case::new(
        kernels.gpu().zeroed(256)?,
        move |rec, counts| histogram.record(rec, &keys, counts, Bins::starting_at(0)),
        move |gpu, _, counts| expect(gpu, counts, expected.iter().copied()),
    )
}

/// Keys of so many `bits` in 256 bins over 0..1. Those of 8 bits all lie on edges.
fn histogram_f32(kernels: &KernelCache, data: &Data, bits: u32) -> Result<Case> {
    let keys = data.mapped(|word| (word >> (32 - bits)) as f32 / (1 << bits) as f32);
    let (histogram, keys) = (Histogram::new(kernels)?, kernels.gpu().upload(&keys)?);
    Case::new(
        kernels.gpu().zeroed(256)?,
        move |rec, counts| histogram.record(rec, &keys, counts, Bins::even(0.0..1.0)),
        |gpu, data, counts| {
            let hits = data.words.iter().map(|word| (word >> 24) as usize);
            expect(gpu, counts, reference::histogram(256, hits))
        },
    )
}
