//! Run lengths and the by-key primitives.

use anyhow::Result;
use lanework_primitives::{KernelCache, Operator, Prefix, ReduceByKey, RunLength, ScanByKey};
use lanework_testkit::reference::{
    exclusive_sums, run_keys, run_lengths, run_offsets, segments, sum,
};

use super::{Case, Kind, case, expect};
use crate::Data;

pub const CASES: &[Kind] = &[
    case("run_length", "run_length", run_length).headline(),
    case("by_key", "reduce_by_key", reduce_by_key),
    case("by_key", "scan_by_key", scan_by_key),
];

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
