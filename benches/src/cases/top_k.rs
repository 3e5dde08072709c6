//! The largest of floats from 0 to 1, with their indices. They are left unsorted, as CUB leaves them.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use lanework_primitives::{KernelCache, KthValue, Ranks, Segments, TopK, TopOptions};

use super::orders::{Keys, SORTED_ITEMS};
use super::{Build, Case, Kind, case, expect, read};
use crate::Data;
use crate::data::unit;

const fn top(name: &'static str, build: Build) -> Kind {
    case("top_k", name, build).on(SORTED_ITEMS)
}

pub const CASES: &[Kind] = &[
    top("top_k_100", |k, d| largest(k, d, Keys::Random, 100, None)),
    top("top_k_100_rising", |k, d| largest(k, d, Keys::Rising, 100, None)).against("top_k_100"),
    top("top_k_100000", |k, d| largest(k, d, Keys::Random, 100_000, None)),
    top("top_k_100000_constant", |k, d| largest(k, d, Keys::Constant, 100_000, None))
        .against("top_k_100000"),
    top("row_top_k_50", |k, d| largest(k, d, Keys::Random, 50, Some(131_072))).against("top_k_100"),
    top("median", median).against("top_k_100"),
];

fn floats(data: &Data, shape: Keys) -> Vec<f32> {
    shape.words(data).into_iter().map(unit).collect()
}

fn largest(
    kernels: &KernelCache,
    data: &Data,
    shape: Keys,
    k: usize,
    rows_of: Option<usize>,
) -> Result<Case> {
    let (gpu, top, len) = (kernels.gpu(), TopK::<f32>::new(kernels)?, data.words.len());
    let width = rows_of.map_or(len, |width| width.min(len));
    let (k, rows) = (k.min(width), len / width);
    let input = gpu.upload(&floats(data, shape)[..rows * width])?;
    Case::new(
        (gpu.zeroed(rows * k)?, gpu.zeroed(rows * k)?),
        move |rec, (values, indices)| {
            let options = TopOptions::largest().unsorted().indices(indices);
            let options =
                rows_of.map_or(options, |_| options.segments(Segments::rows(width as u32)));
            top.record(rec, &input, k, values, options).map(drop)
        },
        move |gpu, data, (values, indices)| {
            let rank = |(value, index): (f32, u32)| (Reverse(value.to_bits()), index);
            let mut all = Vec::from_iter(floats(data, shape).into_iter().zip(0..).map(rank));
            let found = read(gpu, values)?.into_iter().zip(read(gpu, indices)?);
            let mut found = Vec::from_iter(found.map(rank));
            for (row, found) in all.chunks_exact_mut(width).zip(found.chunks_mut(k)) {
                row.select_nth_unstable(k - 1);
                row[..k].sort_unstable();
                found.sort_unstable();
                ensure!(*found == row[..k], "those are not the largest");
            }
            Ok(())
        },
    )
}

fn median(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, kth) = (kernels.gpu(), KthValue::<f32>::new(kernels)?);
    let input = gpu.upload(&data.mapped(unit))?;
    Case::new(
        gpu.zeroed(1)?,
        move |rec, output| kth.record(rec, &input, Ranks::median(), output).map(drop),
        |gpu, data, output| {
            let middle = (data.words.len() - 1) / 2;
            expect(gpu, output, [unit(*data.words.clone().select_nth_unstable(middle).1)])
        },
    )
}
