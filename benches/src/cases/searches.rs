//! Merges and searches of sorted keys, and expansions.

use anyhow::{Result, ensure};
use lanework_primitives::{Expand, KernelCache, Map, Merge, MergeOptions, Search, SearchOptions};
use lanework_testkit::reference;

use super::orders::{SORTED_ITEMS, check_sorted};
use super::{Case, Kind, case, expect, read};
use crate::Data;
use crate::data::unit;

pub const CASES: &[Kind] = &[
    case("search", "merge", merge),
    case("search", "lower_bound", |k, d| lower_bound(k, d, false)).on(SORTED_ITEMS),
    case("search", "lower_bound_sorted", |k, d| lower_bound(k, d, true))
        .on(SORTED_ITEMS)
        .against("lower_bound"),
    case("search", "expand_mean_8", |k, d| expand(k, d, |word| word % 17)).against("copy"),
    case("search", "expand_skewed", |k, d| expand(k, d, skewed)).against("copy"),
];

/// Keys that rise by a random step, across most of a word.
fn rising(words: &[u32]) -> Vec<u32> {
    let steps = (u32::MAX / words.len().max(1) as u32).saturating_mul(2) / 16 * 15;
    let step = |key: &mut u32, word: &u32| {
        *key = key.saturating_add(word % steps);
        Some(*key)
    };
    words.iter().scan(0, step).collect()
}

fn sides(data: &Data) -> [Vec<u32>; 2] {
    <[_; 2]>::from(data.words.split_at(data.words.len() / 2)).map(rising)
}

fn merge(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, merge, [left, right]) = (kernels.gpu(), Merge::<u32>::new(kernels)?, sides(data));
    let (left, right) = (gpu.upload(&left)?, gpu.upload(&right)?);
    Case::new(
        gpu.zeroed(data.words.len())?,
        move |rec, merged| {
            merge.record(rec, &left, &right, merged, MergeOptions::ascending()).map(drop)
        },
        |gpu, data, merged| {
            let alone = |key: &u32| (u64::from(*key), 0);
            check_sorted(
                read(gpu, merged)?.iter().map(alone),
                sides(data).iter().flatten().map(alone),
                |it| it,
            )
        },
    )
}

/// A quarter as many needles as keys.
fn lower_bound(kernels: &KernelCache, data: &Data, are_sorted: bool) -> Result<Case> {
    let (gpu, search, keys) = (kernels.gpu(), Search::<u32>::new(kernels)?, rising(&data.words));
    let needles = &data.words[..keys.len() / 4];
    let needles = if are_sorted { rising(needles) } else { needles.to_vec() };
    let on_gpu = (gpu.upload(&keys)?, gpu.upload(&needles)?);
    Case::new(
        gpu.zeroed(needles.len())?,
        move |rec, found| {
            search.record(rec, &on_gpu.0, &on_gpu.1, found, SearchOptions::lower_bound()).map(drop)
        },
        move |gpu, _, found| {
            let is_bound = |(at, needle): (u32, &u32)| {
                let (before, rest) = keys.split_at(at as usize);
                before.last().is_none_or(|key| key < needle)
                    && rest.first().is_none_or(|key| key >= needle)
            };
            ensure!(
                read(gpu, found)?.into_iter().zip(&needles).all(is_bound),
                "the result is wrong"
            );
            Ok(())
        },
    )
}

/// A Pareto distribution with a mean of about 8: most have none, and a few have millions.
fn skewed(word: u32) -> u32 {
    (0.52 / (unit(word) + 1e-7)) as u32
}

/// As many outputs as there are words, from as many items as that takes. Each is its item plus its rank.
fn expand(kernels: &KernelCache, data: &Data, count_of: fn(u32) -> u32) -> Result<Case> {
    let (gpu, len) = (kernels.gpu(), data.words.len());
    let expand = Expand::<u32, u32>::new(kernels, Map::wgsl("item"), "item + rank")?;
    let take = |left: &mut u32, word: &u32| {
        let count = (*left > 0).then(|| count_of(*word).min(*left))?;
        *left -= count;
        Some(count)
    };
    let counts = Vec::from_iter(data.words.iter().scan(len as u32, take));
    let input = gpu.upload(&counts)?;
    Case::new(
        (gpu.zeroed(len)?, gpu.zeroed(1)?),
        move |rec, (output, count)| expand.record(rec, &input, output, count).map(drop),
        move |gpu, _, (output, count)| {
            let outputs =
                reference::expansion(&counts).map(|(source, rank)| counts[source as usize] + rank);
            expect(gpu, output.counted(count)?, outputs)
        },
    )
}
