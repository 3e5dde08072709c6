//! Sorts. They are checked in linear time, since the host would take far longer to sort.

use anyhow::{Result, ensure};
use lanework_primitives::{KernelCache, Sort, SortOptions};

use super::view::{FRAME, Part, View};
use super::{Case, Kind, case, read};
use crate::Data;

pub const CASES: &[Kind] = &[
    case("sort", "sort_keys", |k, d| keys(k, d, Part::All)).headline(),
    case("sort", "sort_pairs", |k, d| pairs(k, d, Part::All)).headline(),
    case("sort", "sort_f32_indices", float_indices).against("sort_pairs"),
    case("sort", "sort_odd_offset", |k, d| keys(k, d, Part::FromOne)).against("sort_keys"),
    case("sort", "sort_counted_1%", |k, d| keys(k, d, Part::Percent)).against("sort_keys"),
    case("sort", "sort_pairs_2^20", |k, d| pairs(k, d, Part::Frame { is_counted: false }))
        .at_least(FRAME),
    case("sort", "sort_pairs_2^20_counted_of_2^24", |k, d| {
        pairs(k, d, Part::Frame { is_counted: true })
    })
    .at_least(FRAME)
    .against("sort_pairs_2^20"),
];

/// The same for any order of the same words.
fn fingerprint(words: impl IntoIterator<Item = u64>) -> u64 {
    let mix = |word: u64| {
        (word ^ word >> 29)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(31)
            .wrapping_mul(word | 1)
    };
    words.into_iter().map(mix).fold(0, u64::wrapping_add)
}

fn keys(kernels: &KernelCache, data: &Data, part: Part) -> Result<Case> {
    let (sort, input) = (Sort::<u32>::new(kernels)?, data.buffer.clone());
    Case::new(
        (View::new(kernels, data, part)?, kernels.gpu().zeroed(input.len())?),
        move |rec, (view, output)| {
            sort.record(rec, view.afresh().of(&input)?, view.of(output)?, SortOptions::ascending())
                .map(drop)
        },
        |gpu, data, (view, output)| {
            let sorted = read(gpu, view.of(output)?)?;
            let [found, expected] = [&sorted, view.words(data)]
                .map(|keys| fingerprint(keys.iter().map(|&key| key.into())));
            ensure!(
                sorted.is_sorted() && found == expected,
                "the keys are not those of the input, in order"
            );
            Ok(())
        },
    )
}

fn pairs(kernels: &KernelCache, data: &Data, part: Part) -> Result<Case> {
    let (gpu, sort, input) = (kernels.gpu(), Sort::<u32, u32>::new(kernels)?, data.buffer.clone());
    let values = gpu.upload(&(0..input.len() as u32).collect::<Vec<_>>())?;
    Case::new(
        (View::new(kernels, data, part)?, gpu.zeroed(input.len())?, gpu.zeroed(input.len())?),
        move |rec, (view, keys, order)| {
            let options =
                SortOptions::ascending().values(view.afresh().of(&values)?, view.of(order)?);
            sort.record(rec, view.of(&input)?, view.of(keys)?, options).map(drop)
        },
        |gpu, data, (view, keys, order)| {
            // The values count up, so a stable sort puts the pairs themselves in order.
            let pair = |(&key, value): (&u32, u32)| u64::from(key) << 32 | u64::from(value);
            let (keys, order) = (read(gpu, view.of(keys)?)?, read(gpu, view.of(order)?)?);
            let sorted: Vec<_> = keys.iter().zip(order).map(pair).collect();
            let expected = fingerprint(view.words(data).iter().zip(0..).map(pair));
            ensure!(
                sorted.is_sorted() && fingerprint(sorted) == expected,
                "the pairs are not those of the input, in order"
            );
            Ok(())
        },
    )
}

/// A renderer's depth sort.
fn float_indices(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let depth = |word: u32| word as i32 as f32;
    let (gpu, sort) = (kernels.gpu(), Sort::<f32, u32>::new(kernels)?);
    let input = gpu.upload(&data.mapped(depth))?;
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(input.len())?),
        move |rec, (keys, order)| {
            sort.record(rec, &input, keys, SortOptions::ascending().indices(order)).map(drop)
        },
        move |gpu, data, (keys, order)| {
            let (keys, order) = (read(gpu, keys)?, read(gpu, order)?);
            let sorted = || keys.iter().copied().zip(order.iter().copied());
            let pair = |(key, index): (f32, u32)| u64::from(key.to_bits()) << 32 | u64::from(index);
            let expected = fingerprint(data.words.iter().copied().map(depth).zip(0..).map(pair));
            ensure!(
                sorted().is_sorted() && fingerprint(sorted().map(pair)) == expected,
                "the depths and indices are not those of the input, in order"
            );
            Ok(())
        },
    )
}
