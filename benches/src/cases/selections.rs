//! Compaction and partition.

use anyhow::Result;
use lanework_primitives::{Compact, Input, Keep, KernelCache, Partition};
use lanework_testkit::reference;

use super::view::{Part, View};
use super::{Case, Kind, case, expect};
use crate::Data;

const PLAIN: &str = "compact_predicate";

pub const CASES: &[Kind] = &[
    case("compact", "compact_flags", by_flags).headline(),
    case("compact", PLAIN, |k, d| by_predicate(k, d, 50, Part::All)).headline(),
    case("compact", "compact_keep_1%", |k, d| by_predicate(k, d, 1, Part::All)).against(PLAIN),
    case("compact", "compact_keep_99%", |k, d| by_predicate(k, d, 99, Part::All)).against(PLAIN),
    case("compact", "compact_odd_offset", |k, d| by_predicate(k, d, 50, Part::FromOne))
        .against(PLAIN),
    case("compact", "compact_counted_1%", |k, d| by_predicate(k, d, 50, Part::Percent))
        .against(PLAIN),
    case("compact", "compact_byte_flags", by_bytes),
    case("compact", "unique", unique),
    case("compact", "partition", partition),
];

fn by_flags(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, compact, input) =
        (kernels.gpu(), Compact::new(kernels, Keep::flagged())?, data.buffer.clone());
    let flags = gpu.upload(&data.mapped(|word| word >> 31))?;
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(1)?),
        move |rec, (output, count)| {
            compact.record(rec, Input::new(&input).flags(&flags), output, count).map(drop)
        },
        |gpu, data, (output, count)| {
            expect(
                gpu,
                output.counted(count)?,
                reference::compact(&data.words, |word, _| word >> 31 == 1),
            )
        },
    )
}

fn by_bytes(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, compact) = (kernels.gpu(), Compact::new(kernels, Keep::flagged_by_bytes())?);
    let (input, flags) =
        (data.buffer.clone(), gpu.upload(&data.mapped(|word| (word >> 31) as u8))?);
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(1)?),
        move |rec, (output, count)| {
            compact.record(rec, Input::new(&input).byte_flags(&flags), output, count).map(drop)
        },
        |gpu, data, (output, count)| {
            let kept = reference::compact(&data.words, |word, _| word >> 31 == 1);
            expect(gpu, output.counted(count)?, kept)
        },
    )
}

fn by_predicate(kernels: &KernelCache, data: &Data, percent: u64, part: Part) -> Result<Case> {
    let least = (((100 - percent) << 32) / 100) as u32;
    let (gpu, input) = (kernels.gpu(), data.buffer.clone());
    let compact = Compact::new(kernels, Keep::wgsl(format!("item >= {least}u")))?;
    Case::new(
        (View::new(kernels, data, part)?, gpu.zeroed(input.len())?, gpu.zeroed(1)?),
        move |rec, (view, output, count)| {
            compact.record(rec, view.afresh().of(&input)?, view.of(output)?, count).map(drop)
        },
        move |gpu, data, (view, output, count)| {
            expect(
                gpu,
                view.of(output)?.counted(count)?,
                reference::compact(view.words(data), |word, _| word >= least),
            )
        },
    )
}

fn unique(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, compact) = (kernels.gpu(), Compact::new(kernels, Keep::unique())?);
    let keys = gpu.upload(&data.runs())?;
    Case::new(
        (gpu.zeroed(keys.len())?, gpu.zeroed(1)?),
        move |rec, (output, count)| compact.record(rec, &keys, output, count).map(drop),
        |gpu, data, (output, count)| {
            expect(gpu, output.counted(count)?, reference::run_keys(&data.runs()))
        },
    )
}

fn partition(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let partition = Partition::new(kernels, Keep::wgsl("item >= 0x80000000u"))?;
    let (gpu, input) = (kernels.gpu(), data.buffer.clone());
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(1)?),
        move |rec, (output, count)| partition.record(rec, &input, output, count).map(drop),
        |gpu, data, (output, count)| {
            let half = |top| reference::compact(&data.words, move |word, _| word >> 31 == top);
            expect(gpu, count, [half(1).count() as u32])?;
            expect(gpu, output, half(1).chain(half(0)))
        },
    )
}
