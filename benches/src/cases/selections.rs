//! Compaction and histograms.

use anyhow::Result;
use lanework_primitives::{Bins, Compact, Histogram, Input, Keep, KernelCache};
use lanework_testkit::reference;

use super::folds::{Part, Quad, View};
use super::{Case, Table, expect};
use crate::Data;

pub const CASES: Table = &[
    ("compact", "compact_flags", by_flags),
    ("compact", "compact_predicate", |kernels, data| by_predicate(kernels, data, 50, Part::All)),
    ("compact", "compact_keep_1%", |kernels, data| by_predicate(kernels, data, 1, Part::All)),
    ("compact", "compact_keep_99%", |kernels, data| by_predicate(kernels, data, 99, Part::All)),
    ("compact", "compact_odd_offset", |kernels, data| {
        by_predicate(kernels, data, 50, Part::FromOne)
    }),
    ("compact", "compact_counted_1%", |kernels, data| {
        by_predicate(kernels, data, 50, Part::Percent)
    }),
    ("compact", "compact_struct", of_structs),
    ("histogram", "histogram", |kernels, data| histogram(kernels, data, 256, |word| word >> 24)),
    ("histogram", "histogram_all_equal", |kernels, data| histogram(kernels, data, 256, |_| 77)),
    ("histogram", "histogram_f32", |kernels, data| histogram_f32(kernels, data, 24)),
    ("histogram", "histogram_f32_on_edges", |kernels, data| histogram_f32(kernels, data, 8)),
    ("histogram", "histogram_2^20_bins", |kernels, data| {
        histogram(kernels, data, 1 << 20, |word| word >> 12)
    }),
    ("histogram", "histogram_2^20_all_equal", |kernels, data| {
        histogram(kernels, data, 1 << 20, |_| 77)
    }),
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

fn by_predicate(kernels: &KernelCache, data: &Data, percent: u64, part: Part) -> Result<Case> {
    let least = (((100 - percent) << 32) / 100) as u32;
    let (gpu, input) = (kernels.gpu(), data.buffer.clone());
    let compact = Compact::new(kernels, Keep::wgsl(format!("item >= {least}u")))?;
    Case::new(
        (View::new(kernels, data, part)?, gpu.zeroed(input.len())?, gpu.zeroed(1)?),
        move |rec, (view, output, count)| {
            compact.record(rec, view.of(&input)?, view.of(output)?, count).map(drop)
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

fn of_structs(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, compact) =
        (kernels.gpu(), Compact::new(kernels, Keep::wgsl("item.a >= 0x80000000u"))?);
    let input = gpu.upload(Quad::of(data))?;
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(1)?),
        move |rec, (output, count)| compact.record(rec, &input, output, count).map(drop),
        |gpu, data, (output, count)| {
            expect(
                gpu,
                output.counted(count)?,
                reference::compact(Quad::of(data), |quad, _| quad.a >> 31 == 1),
            )
        },
    )
}

fn histogram(kernels: &KernelCache, data: &Data, bins: usize, key: fn(u32) -> u32) -> Result<Case> {
    let (histogram, keys) = (Histogram::new(kernels)?, kernels.gpu().upload(&data.mapped(key))?);
    Case::new(
        kernels.gpu().zeroed(bins)?,
        move |rec, counts| histogram.record(rec, &keys, counts, Bins::starting_at(0)),
        move |gpu, data, counts| {
            let hits = data.words.iter().map(|&word| key(word) as usize);
            expect(gpu, counts, reference::histogram(bins, hits))
        },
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
