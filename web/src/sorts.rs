//! Each sort and selection, beside the standard library's stable sort.

use lanework_primitives::*;
use lanework_testkit::reference::{gather, run_offsets, stable_order};

use crate::job::{Commands, Data};

/// Every byte of a key varies, and yet keys repeat, so that an unstable sort shows.
fn keys(data: &mut Data) -> Vec<u32> {
    let len = data.len() as u32;
    data.random().into_iter().map(|word| (word % len).wrapping_mul(0x9e37_79b9)).collect()
}

/// Short segments, and then one long one.
fn offsets(data: &mut Data) -> Vec<u32> {
    let mut offsets = run_offsets(&data.runs());
    offsets.drain(offsets.len() / 3..offsets.len() - 1);
    offsets
}

/// The order that sorts each segment.
fn order_by_segment(keys: &[u32], offsets: &[u32]) -> Vec<u32> {
    let segment = |at| offsets.partition_point(|&offset| offset <= at);
    stable_order(&Vec::from_iter((0..).map(segment).zip(keys)), Ord::cmp)
}

pub fn pairs(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let sort = Sort::<u32, u32>::new(kernels)?;
    let (keys, values) = (keys(data), data.random());
    let order = stable_order(&keys, u32::cmp);
    let sorted_keys = data.output(gather(&keys, &order))?;
    let sorted_values = data.output(gather(&values, &order))?;
    let (keys, values) = (data.input(&keys)?, data.input(&values)?);
    Ok(Box::new(move |rec| {
        let options = SortOptions::ascending().values(&values, &sorted_values);
        sort.record(rec, &keys, &sorted_keys, options).map(drop)
    }))
}

/// Two to a word, NaNs among them.
pub fn halves(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (sort, words) = (Sort::<f16>::new(kernels)?, data.random());
    let mut halves = bytemuck::pod_collect_to_vec::<u32, f16>(&words);
    halves.sort_by(|a, b| a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan())));
    let (input, output) =
        (data.input(&words)?, data.output(bytemuck::pod_collect_to_vec(&halves))?);
    Ok(Box::new(move |rec| {
        let (input, output) = (input.as_slice().cast()?, output.as_slice().cast()?);
        sort.record(rec, input, output, SortOptions::ascending().nan_last()).map(drop)
    }))
}

pub fn by_two_keys(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let by =
        [By::map(Map::<u32, u32>::wgsl("item % 7u")).descending(), By::column::<u32>("second")];
    let (sort, first, second) = (SortBy::indices(kernels, by)?, data.random(), keys(data));
    let ranks = Vec::from_iter(first.iter().map(|word| 6 - word % 7).zip(&second));
    let order = data.output(stable_order(&ranks, Ord::cmp))?;
    let (first, second) = (data.input(&first)?, data.input(&second)?);
    Ok(Box::new(move |rec| {
        sort.record(rec, Input::new(&first).column("second", &second), &order).map(drop)
    }))
}

pub fn by_comparison(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (sort, mut keys) =
        (MergeSort::<u32>::new(kernels, "a % 1000u < b % 1000u")?, data.random());
    let input = data.input(&keys)?;
    keys.sort_by_key(|key| key % 1000);
    let output = data.output(keys)?;
    Ok(Box::new(move |rec| sort.record(rec, &input, &output, SortOptions::ascending()).map(drop)))
}

pub fn segmented(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (sort, keys, offsets) =
        (SegmentedSort::<u32, u32>::new(kernels)?, keys(data), offsets(data));
    let order = order_by_segment(&keys, &offsets);
    let (sorted, order) = (data.output(gather(&keys, &order))?, data.output(order)?);
    let (keys, offsets) = (data.input(&keys)?, data.input(&offsets)?);
    Ok(Box::new(move |rec| {
        let options = SortOptions::ascending().indices(&order);
        sort.record(rec, &keys, Segments::offsets(&offsets), &sorted, options).map(drop)
    }))
}

pub fn top_k(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (top, keys) = (TopK::<u32>::new(kernels)?, keys(data));
    let best = &stable_order(&keys, |a, b| b.cmp(a))[..40];
    let (values, indices) = (data.output(gather(&keys, best))?, data.output(best.to_vec())?);
    let keys = data.input(&keys)?;
    Ok(Box::new(move |rec| {
        top.record(rec, &keys, 40, &values, TopOptions::largest().indices(&indices)).map(drop)
    }))
}

pub fn medians(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (kth, keys, offsets) = (KthValue::<u32>::new(kernels)?, keys(data), offsets(data));
    let sorted = gather(&keys, &order_by_segment(&keys, &offsets));
    let medians =
        data.output(offsets.windows(2).map(|ends| sorted[(ends[0] + ends[1] - 1) as usize / 2]))?;
    let (keys, offsets) = (data.input(&keys)?, data.input(&offsets)?);
    Ok(Box::new(move |rec| {
        let ranks = Ranks::median().segments(Segments::offsets(&offsets));
        kth.record(rec, &keys, ranks, &medians).map(drop)
    }))
}
