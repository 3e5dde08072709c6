//! Sorts. Values count up, so a stable sort puts the pairs themselves in order.

use anyhow::Result;
use bytemuck::Pod;
use lanework_primitives::{
    By, KernelCache, Map, MergeSort, RadixKey, SegmentedSort, Segments, Sort, SortBy, SortOptions,
    f16,
};

use super::orders::{Keys, SORTED_ITEMS, check_sorted, spread};
use super::view::{FRAME, Part, View};
use super::{Build, Case, Kind, case, read};
use crate::Data;
use crate::data::unit;

const fn sort(name: &'static str, build: Build) -> Kind {
    case("sort", name, build).on(SORTED_ITEMS)
}

pub const CASES: &[Kind] = &[
    sort("sort_keys", |k, d| keys(k, d, Keys::Random, Part::All)).headline(),
    sort("sort_pairs", |k, d| words(k, d, Keys::Random, Part::All)).headline(),
    sort("sort_keys_sorted", |k, d| keys(k, d, Keys::Rising, Part::All)).against("sort_keys"),
    sort("sort_keys_mostly_equal", |k, d| keys(k, d, Keys::MostlyEqual, Part::All))
        .against("sort_keys"),
    sort("sort_pairs_mostly_equal", |k, d| words(k, d, Keys::MostlyEqual, Part::All))
        .against("sort_pairs"),
    sort("sort_pairs_sorted", |k, d| words(k, d, Keys::Rising, Part::All)).against("sort_pairs"),
    sort("sort_pairs_zipf", |k, d| words(k, d, Keys::Zipf, Part::All)).against("sort_pairs"),
    sort("sort_pairs_1024_distinct", |k, d| words(k, d, Keys::Below(1024), Part::All)),
    sort("sort_pairs_13_bits", |k, d| pairs::<u32, u32>(k, d, (d.words.clone(), u64::from), 13)),
    sort("sort_pairs_f16", |k, d| {
        pairs::<f16, u32>(k, d, (d.mapped(half), |it| it.to_bits().into()), 16)
    }),
    sort("sort_pairs_u64_values", |k, d| pairs::<u32, u64>(k, d, (d.words.clone(), u64::from), 32)),
    sort("sort_u64_keys", long_keys),
    sort("sort_u64_pairs", |k, d| pairs::<u64, u32>(k, d, (d.mapped(long), u64::from), 64))
        .on(1 << 24),
    sort("sort_f32_indices", float_indices).against("sort_pairs"),
    sort("sort_by_map", by_map).against("sort_pairs"),
    sort("sort_odd_offset", |k, d| keys(k, d, Keys::Random, Part::FromOne)).against("sort_keys"),
    sort("sort_counted_1%", |k, d| keys(k, d, Keys::Random, Part::Percent)).against("sort_keys"),
    sort("sort_pairs_2^20", |k, d| words(k, d, Keys::Random, Part::Frame { is_counted: false }))
        .at_least(FRAME),
    sort("sort_pairs_2^20_counted_of_2^24", |k, d| {
        words(k, d, Keys::Random, Part::Frame { is_counted: true })
    })
    .at_least(FRAME)
    .against("sort_pairs_2^20"),
    sort("segment_sort_pairs_32", |k, d| segments(k, d, Keys::Random, 32)),
    sort("segment_sort_pairs_1024", |k, d| segments(k, d, Keys::Random, 1024)),
    sort("segment_sort_pairs_131072", |k, d| segments(k, d, Keys::Random, 131_072)),
    sort("segment_sort_pairs_131072_constant", |k, d| segments(k, d, Keys::Constant, 131_072))
        .against("segment_sort_pairs_131072"),
    sort("merge_sort", |k, d| merge(k, d, Keys::Random)).on(1 << 24),
    sort("merge_sort_sorted", |k, d| merge(k, d, Keys::Rising)).on(1 << 24).against("merge_sort"),
];

fn half(word: u32) -> f16 {
    f16::from_f32(unit(word))
}

fn long(word: u32) -> u64 {
    u64::from(word) << 32 | u64::from(spread(word))
}

fn alone<K: Copy + Into<u64>>(keys: &[K]) -> impl Iterator<Item = (u64, u64)> + Clone {
    keys.iter().map(|&key| (key.into(), 0))
}

fn with_values<'a>(keys: &'a [u32], values: &'a [u32]) -> impl Iterator<Item = (u64, u64)> + Clone {
    keys.iter().zip(values).map(|(&key, &value)| (key.into(), value.into()))
}

fn with_indices(keys: &[u32]) -> impl Iterator<Item = (u64, u64)> {
    keys.iter().map(|&key| key.into()).zip(0..)
}

fn counting<V: From<u32>>(data: &Data) -> Vec<V> {
    (0..data.words.len() as u32).map(V::from).collect()
}

fn keys(kernels: &KernelCache, data: &Data, shape: Keys, part: Part) -> Result<Case> {
    let (sort, input) = (Sort::<u32>::new(kernels)?, kernels.gpu().upload(&shape.words(data))?);
    Case::new(
        (View::new(kernels, data, part)?, kernels.gpu().zeroed(input.len())?),
        move |rec, (view, output)| {
            sort.record(rec, view.afresh().of(&input)?, view.of(output)?, SortOptions::ascending())
                .map(drop)
        },
        move |gpu, data, (view, output)| {
            let (found, given) = (read(gpu, view.of(output)?)?, shape.words(data));
            check_sorted(alone(&found), alone(view.part_of(&given)), |it| it)
        },
    )
}

fn long_keys(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (sort, input) = (Sort::<u64>::new(kernels)?, kernels.gpu().upload(&data.mapped(long))?);
    Case::new(
        kernels.gpu().zeroed(input.len())?,
        move |rec, output| sort.record(rec, &input, output, SortOptions::ascending()).map(drop),
        |gpu, data, output| {
            check_sorted(alone(&read(gpu, output)?), alone(&data.mapped(long)), |it| it)
        },
    )
}

fn words(kernels: &KernelCache, data: &Data, shape: Keys, part: Part) -> Result<Case> {
    let (gpu, sort) = (kernels.gpu(), Sort::<u32, u32>::new(kernels)?);
    let (input, values) = (gpu.upload(&shape.words(data))?, gpu.upload(&counting(data))?);
    Case::new(
        (View::new(kernels, data, part)?, gpu.zeroed(input.len())?, gpu.zeroed(input.len())?),
        move |rec, (view, keys, order)| {
            let options =
                SortOptions::ascending().values(view.afresh().of(&values)?, view.of(order)?);
            sort.record(rec, view.of(&input)?, view.of(keys)?, options).map(drop)
        },
        move |gpu, data, (view, keys, order)| {
            let (keys, order) = (read(gpu, view.of(keys)?)?, read(gpu, view.of(order)?)?);
            let given = shape.words(data);
            check_sorted(with_values(&keys, &order), with_indices(view.part_of(&given)), |it| it)
        },
    )
}

/// By the lowest `bits` of keys that `bits_of` puts in unsigned order.
fn pairs<K: RadixKey + Send + Sync, V: Pod + From<u32> + Into<u64>>(
    kernels: &KernelCache,
    data: &Data,
    (given, bits_of): (Vec<K>, fn(K) -> u64),
    bits: u32,
) -> Result<Case> {
    let (gpu, sort) = (kernels.gpu(), Sort::<K, V>::new(kernels)?);
    let (input, values) = (gpu.upload(&given)?, gpu.upload(&counting::<V>(data))?);
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(input.len())?),
        move |rec, (keys, order)| {
            let options = SortOptions::ascending().bits(0..bits).values(&values, order);
            sort.record(rec, &input, keys, options).map(drop)
        },
        move |gpu, _, (keys, order)| {
            let (keys, order) = (read(gpu, keys)?, read(gpu, order)?);
            let found = keys.iter().zip(&order).map(|(&key, &value)| (bits_of(key), value.into()));
            let given = given.iter().map(|&key| bits_of(key)).zip(0..);
            check_sorted(found, given, |(key, value)| (key << (64 - bits), value))
        },
    )
}

fn depth(word: u32) -> f32 {
    word as i32 as f32
}

/// A renderer's depth sort.
fn float_indices(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, sort) = (kernels.gpu(), Sort::<f32, u32>::new(kernels)?);
    let input = gpu.upload(&data.mapped(depth))?;
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(input.len())?),
        move |rec, (keys, order)| {
            sort.record(rec, &input, keys, SortOptions::ascending().indices(order)).map(drop)
        },
        move |gpu, data, (keys, order)| {
            let (keys, order) = (read(gpu, keys.as_slice().cast()?)?, read(gpu, order)?);
            let given = data.mapped(|word| depth(word).to_bits());
            let rank = |(bits, index)| (f32::from_bits(bits as u32), index);
            check_sorted(with_values(&keys, &order), with_indices(&given), rank)
        },
    )
}

/// The same with no buffer of keys.
fn by_map(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let key = By::map(Map::<u32, f32>::wgsl("f32(item >> 8u) - 8388608.0"));
    let (sort, input) = (SortBy::indices(kernels, [key])?, data.buffer.clone());
    Case::new(
        kernels.gpu().zeroed(input.len())?,
        move |rec, order| sort.record(rec, &input, order).map(drop),
        |gpu, data, order| {
            let order = read(gpu, order)?;
            let rank = |(index, _)| (data.words.get(index as usize).map(|word| word >> 8), index);
            check_sorted(alone(&order), alone(&counting::<u32>(data)), rank)
        },
    )
}

fn segments(kernels: &KernelCache, data: &Data, shape: Keys, width: usize) -> Result<Case> {
    let (gpu, sort) = (kernels.gpu(), SegmentedSort::<u32, u32>::new(kernels)?);
    let (input, values) = (gpu.upload(&shape.words(data))?, gpu.upload(&counting(data))?);
    let offsets = (0..=input.len().div_ceil(width)).map(|segment| (segment * width) as u32);
    let offsets = gpu.upload(&Vec::from_iter(offsets))?;
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(input.len())?),
        move |rec, (keys, order)| {
            let options = SortOptions::ascending().values(&values, order);
            sort.record(rec, &input, Segments::offsets(&offsets), keys, options).map(drop)
        },
        move |gpu, data, (keys, order)| {
            let (keys, order, given) = (read(gpu, keys)?, read(gpu, order)?, shape.words(data));
            let rank = |(key, index)| (index / width as u64, key, index);
            check_sorted(with_values(&keys, &order), with_indices(&given), rank)
        },
    )
}

fn merge(kernels: &KernelCache, data: &Data, shape: Keys) -> Result<Case> {
    let (gpu, sort) = (kernels.gpu(), MergeSort::<u32>::new(kernels, "a < b")?);
    let input = gpu.upload(&shape.words(data))?;
    Case::new(
        gpu.zeroed(input.len())?,
        move |rec, output| sort.record(rec, &input, output, SortOptions::ascending()).map(drop),
        move |gpu, data, output| {
            check_sorted(alone(&read(gpu, output)?), alone(&shape.words(data)), |it| it)
        },
    )
}
