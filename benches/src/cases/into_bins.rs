//! Reduction into bins.

use anyhow::Result;
use lanework_primitives::{Bins, Element, Fold, KernelCache, Operator, ReduceIntoBins};

use super::histograms::Keys;
use super::{Case, Kind, case, expect};
use crate::Data;

const FAMILY: &str = "histogram";

pub const CASES: &[Kind] = &[
    case(FAMILY, "sum_into_256_bins", |k, d| words(k, d, 256, Keys::Even)).against("copy"),
    case(FAMILY, "sum_into_2^20_bins_zipf", |k, d| words(k, d, 1 << 20, Keys::Zipf))
        .against("copy"),
    case(FAMILY, "sum_into_256_bins_f32", |k, d| floats(k, d, Operator::sum().into()))
        .against("copy"),
    case(FAMILY, "sum_into_256_bins_unrepeatable", |k, d| {
        floats(k, d, Fold::from(Operator::sum()).unrepeatable())
    })
    .against("copy"),
    case(FAMILY, "product_into_256_bins", |k, d| {
        into_bins(
            k,
            d,
            (256, Keys::Even),
            Operator::product().into(),
            |word| word | 1,
            (1, u32::wrapping_mul),
        )
    })
    .against("copy"),
];

fn words(kernels: &KernelCache, data: &Data, bins: u32, keys: Keys) -> Result<Case> {
    into_bins(
        kernels,
        data,
        (bins, keys),
        Operator::sum().into(),
        |word| word,
        (0, u32::wrapping_add),
    )
}

/// Whole numbers of either sign, so that the sums are exact in any order.
fn floats(kernels: &KernelCache, data: &Data, sum: Fold<f32>) -> Result<Case> {
    into_bins(
        kernels,
        data,
        (256, Keys::Even),
        sum,
        |word| f32::from(word as i8 | 1),
        (0.0, |a, b| a + b),
    )
}

fn into_bins<T: Element + PartialEq + Send>(
    kernels: &KernelCache,
    data: &Data,
    (bins, keys): (u32, Keys),
    fold: Fold<T>,
    weight: fn(u32) -> T,
    (identity, join): (T, fn(T, T) -> T),
) -> Result<Case> {
    let (keys, weights) = (data.mapped(|word| keys.of(word, bins)), data.mapped(weight));
    let mut expected = vec![identity; bins as usize];
    for (&key, &weight) in keys.iter().zip(&weights) {
        expected[key as usize] = join(expected[key as usize], weight);
    }
    let (reduce, gpu) = (ReduceIntoBins::new(kernels, fold)?, kernels.gpu());
    let (keys, weights) = (gpu.upload(&keys)?, gpu.upload(&weights)?);
    Case::new(
        gpu.zeroed(bins as usize)?,
        move |rec, totals| reduce.record(rec, &keys, &weights, totals, Bins::starting_at(0)),
        move |gpu, _, totals| expect(gpu, totals, expected.iter().copied()),
    )
}
