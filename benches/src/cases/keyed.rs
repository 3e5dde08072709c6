//! Run lengths, the by-key primitives and the segmented ones.

use anyhow::Result;
use lanework_primitives::{
    KernelCache, Operator, Prefix, ReduceByKey, RunLength, ScanByKey, SegmentedReduce,
    SegmentedScan, Segments,
};
use lanework_testkit::reference::{
    exclusive_sums, run_keys, run_lengths, run_offsets, segments, sum,
};

use super::{Case, Table, expect};
use crate::Data;

pub const CASES: Table = &[
    ("run_length", "run_length", run_length),
    ("by_key", "reduce_by_key", reduce_by_key),
    ("by_key", "scan_by_key", scan_by_key),
    ("segmented", "segmented_reduce", |kernels, data| {
        segmented_reduce(kernels, data, even_offsets)
    }),
    ("segmented", "segmented_reduce_skewed", |kernels, data| {
        segmented_reduce(kernels, data, skewed_offsets)
    }),
    ("segmented", "segmented_scan", |kernels, data| segmented_scan(kernels, data, even_offsets)),
    ("segmented", "segmented_scan_skewed", |kernels, data| {
        segmented_scan(kernels, data, skewed_offsets)
    }),
];

/// Segments of 32.
fn even_offsets(len: u32) -> Vec<u32> {
    (0..len).step_by(32).chain([len]).collect()
}

/// As many segments: all of one item, but for a huge one in the middle.
fn skewed_offsets(len: u32) -> Vec<u32> {
    let half = len.div_ceil(64);
    (0..half).chain(len - half..=len).collect()
}

fn totals_by<'a>(data: &'a Data, offsets: &'a [u32]) -> impl Iterator<Item = u32> {
    segments(&data.words, offsets).map(sum)
}

fn scanned<'a>(data: &'a Data, offsets: &'a [u32]) -> impl Iterator<Item = u32> {
    segments(&data.words, offsets).flat_map(exclusive_sums)
}

fn run_length(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, encoder) = (kernels.gpu(), RunLength::new(kernels)?);
    let keys = gpu.upload(&data.runs())?;
    Case::new(
        (gpu.zeroed(keys.len())?, gpu.zeroed(keys.len())?, gpu.zeroed(1)?),
        move |rec, (values, lengths, count)| {
            encoder.record(rec, &keys, values, lengths, count).map(drop)
        },
        |gpu, data, (values, lengths, count)| {
            let keys = data.runs();
            expect(gpu, values.counted(count)?, run_keys(&keys))?;
            expect(gpu, lengths.counted(count)?, run_lengths(&keys))
        },
    )
}

fn reduce_by_key(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, reduce, input) =
        (kernels.gpu(), ReduceByKey::new(kernels, Operator::sum())?, data.buffer.clone());
    let (keys, unique) = (gpu.upload(&data.runs())?, gpu.zeroed(input.len())?);
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(1)?),
        move |rec, (totals, count)| {
            reduce.record(rec, &keys, &input, &unique, totals, count).map(drop)
        },
        |gpu, data, (totals, count)| {
            expect(gpu, totals.counted(count)?, totals_by(data, &run_offsets(&data.runs())))
        },
    )
}

fn scan_by_key(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (scan, input) = (ScanByKey::new(kernels, Operator::sum())?, data.buffer.clone());
    let keys = kernels.gpu().upload(&data.runs())?;
    Case::new(
        kernels.gpu().zeroed(input.len())?,
        move |rec, output| scan.record(rec, &keys, &input, output, Prefix::Exclusive).map(drop),
        |gpu, data, output| expect(gpu, output, scanned(data, &run_offsets(&data.runs()))),
    )
}

fn segmented_reduce(
    kernels: &KernelCache,
    data: &Data,
    offsets: fn(u32) -> Vec<u32>,
) -> Result<Case> {
    let (reduce, input) = (SegmentedReduce::new(kernels, Operator::sum())?, data.buffer.clone());
    let offsets = offsets(input.len() as u32);
    let on_gpu = kernels.gpu().upload(&offsets)?;
    Case::new(
        kernels.gpu().zeroed(offsets.len() - 1)?,
        move |rec, totals| reduce.record(rec, &input, Segments::offsets(&on_gpu), totals),
        move |gpu, data, totals| expect(gpu, totals, totals_by(data, &offsets)),
    )
}

fn segmented_scan(
    kernels: &KernelCache,
    data: &Data,
    offsets: fn(u32) -> Vec<u32>,
) -> Result<Case> {
    let (scan, input) = (SegmentedScan::new(kernels, Operator::sum())?, data.buffer.clone());
    let offsets = offsets(input.len() as u32);
    let on_gpu = kernels.gpu().upload(&offsets)?;
    Case::new(
        kernels.gpu().zeroed(input.len())?,
        move |rec, output| {
            scan.record(rec, &input, Segments::offsets(&on_gpu), output, Prefix::Exclusive)
                .map(drop)
        },
        move |gpu, data, output| expect(gpu, output, scanned(data, &offsets)),
    )
}
