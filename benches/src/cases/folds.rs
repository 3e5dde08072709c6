//! Copy, reduce and scan.

use anyhow::{Result, ensure};
use lanework_primitives::{
    Grid, Indexed, KernelCache, Operator, Prefix, Reduce, Scan, Tiling, f16, wgpu,
};
use lanework_testkit::reference::{self, exclusive_sums};

use super::view::{FRAME, Part, View};
use super::{Case, Kind, case, expect, read};
use crate::Data;
use crate::data::unit;

pub const CASES: &[Kind] = &[
    case("copy", "copy", copy).headline(),
    case("reduce", "reduce", |k, d| reduce(k, d, Operator::sum(), Part::All)).headline(),
    case("reduce", "reduce_odd_offset", |k, d| reduce(k, d, Operator::sum(), Part::FromOne))
        .against("reduce"),
    case("reduce", "reduce_counted_1%", |k, d| reduce(k, d, Operator::sum(), Part::Percent))
        .against("reduce"),
    case("reduce", "reduce_user_operator", |k, d| reduce(k, d, user_sum(), Part::All))
        .against("reduce"),
    case("reduce", "argmax_f32", argmax_f32),
    case("reduce", "max_f16", max_f16).needing(wgpu::Features::SHADER_F16),
    case("scan", "scan", |k, d| scan(k, d, Operator::sum(), Part::All)).headline(),
    case("scan", "scan_f32", |k, d| scan_f32(k, d, Scan::new(k, Operator::sum())?)).headline(),
    case("scan", "scan_f32_monotonic", |k, d| scan_f32(k, d, Scan::monotonic(k, Operator::sum())?))
        .against("scan_f32"),
    case("scan", "scan_odd_offset", |k, d| scan(k, d, Operator::sum(), Part::FromOne))
        .against("scan"),
    case("scan", "scan_counted_1%", |k, d| scan(k, d, Operator::sum(), Part::Percent))
        .against("scan"),
    case("scan", "scan_user_operator", |k, d| scan(k, d, user_sum(), Part::All)).against("scan"),
    case("scan", "scan_in_place", scan_in_place),
    case("scan", "scan_u64", scan_u64),
    case("scan", "scan_2^20", |k, d| scan_frame(k, d, false)).at_least(FRAME),
    case("scan", "scan_2^20_counted_of_2^24", |k, d| scan_frame(k, d, true))
        .at_least(FRAME)
        .against("scan_2^20"),
];

/// Not declared to commute, so it takes the path that keeps the order.
fn user_sum() -> Operator<u32> {
    Operator::wgsl(
        "fn identity() -> u32 { return 0u; } fn combine(a: u32, b: u32) -> u32 { return a + b; }",
    )
}

/// The ceiling for anything that reads and writes each word once.
fn copy(kernels: &KernelCache, data: &Data) -> Result<Case> {
    const COPY: &str = "
        @group(0) @binding(0) var<storage> input: array<vec4<u32>>;
        @group(0) @binding(1) var<storage, read_write> output: array<vec4<u32>>;
        @compute @workgroup_size(256)
        fn main(at: Invocation) {
            let i = thread_index(at);
            if i < grid_len() { output[i] = input[i]; }
        }";
    let (kernel, (quads, _)) = (kernels.kernel(COPY, "main")?, data.words.as_chunks::<4>());
    Case::new(
        (kernels.gpu().upload(quads)?, kernels.gpu().zeroed::<[u32; 4]>(quads.len())?),
        move |rec, (input, output)| {
            kernel.record(rec, (input, output), Grid::tiled(input, Tiling::of(256)))
        },
        |gpu, data, (_, output)| expect(gpu, output, data.words.as_chunks().0.iter().copied()),
    )
}

fn reduce(kernels: &KernelCache, data: &Data, operator: Operator<u32>, part: Part) -> Result<Case> {
    let (reduce, input) = (Reduce::new(kernels, operator)?, data.buffer.clone());
    Case::new(
        (View::new(kernels, data, part)?, kernels.gpu().zeroed(1)?),
        move |rec, (view, total)| reduce.record(rec, view.afresh().of(&input)?, total),
        |gpu, data, (view, total)| expect(gpu, total, [reference::sum(view.words(data))]),
    )
}

fn argmax_f32(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let argmax = Reduce::new(kernels, Operator::argmax())?;
    let input = kernels.gpu().upload(&data.mapped(unit))?;
    Case::new(
        kernels.gpu().zeroed(1)?,
        move |rec, best| argmax.record(rec, &input, best),
        |gpu, data, best| {
            let first_most = (0..).zip(&data.words).min_by_key(|&(_, word)| !word >> 8);
            expect(gpu, best, first_most.map(|(index, &word)| Indexed::new(unit(word), index)))
        },
    )
}

/// Of finite halves that are not negative, whose bits are in the same order.
fn max_f16(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let bits = |word: u32| (word % 0x7c00) as u16;
    let max = Reduce::new(kernels, Operator::max())?;
    let input = kernels.gpu().upload(&data.mapped(|word| f16::from_bits(bits(word))))?;
    Case::new(
        kernels.gpu().zeroed(1)?,
        move |rec, most| max.record(rec, &input, most),
        move |gpu, data, most| {
            expect(gpu, most, data.words.iter().copied().map(bits).max().map(f16::from_bits))
        },
    )
}

fn scan(kernels: &KernelCache, data: &Data, operator: Operator<u32>, part: Part) -> Result<Case> {
    let (scan, input) = (Scan::new(kernels, operator)?, data.buffer.clone());
    Case::new(
        (View::new(kernels, data, part)?, kernels.gpu().zeroed(input.len())?),
        move |rec, (view, output)| {
            scan.record(rec, view.afresh().of(&input)?, view.of(output)?, Prefix::Exclusive)
                .map(drop)
        },
        |gpu, data, (view, output)| expect(gpu, view.of(output)?, exclusive_sums(view.words(data))),
    )
}

fn scan_frame(kernels: &KernelCache, data: &Data, is_counted: bool) -> Result<Case> {
    scan(kernels, data, Operator::sum(), Part::Frame { is_counted })
}

/// Each call scans the one before's result, which is as random. The first is checked.
fn scan_in_place(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let scan = Scan::new(kernels, Operator::sum())?;
    Case::new(
        kernels.gpu().upload(&data.words)?,
        move |rec, words| scan.record(rec, words, words, Prefix::Exclusive).map(drop),
        |gpu, data, words| expect(gpu, words, exclusive_sums(&data.words)),
    )
}

fn scan_f32(kernels: &KernelCache, data: &Data, scan: Scan<f32>) -> Result<Case> {
    let input = kernels.gpu().upload(&data.mapped(unit))?;
    Case::new(
        kernels.gpu().zeroed::<f32>(input.len())?,
        move |rec, output| scan.record(rec, &input, output, Prefix::Exclusive).map(drop),
        |gpu, data, output| {
            let mut exact = 0.0;
            for (sum, &word) in read(gpu, output)?.into_iter().zip(&data.words) {
                ensure!((f64::from(sum) - exact).abs() <= exact * 1e-5, "{sum} is not {exact}");
                exact += f64::from(unit(word));
            }
            Ok(())
        },
    )
}

fn scan_u64(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let long = |word: u32| u64::from(word) * 0x1_0000_0001;
    let (scan, input) =
        (Scan::new(kernels, Operator::sum())?, kernels.gpu().upload(&data.mapped(long))?);
    Case::new(
        kernels.gpu().zeroed(input.len())?,
        move |rec, output| scan.record(rec, &input, output, Prefix::Exclusive).map(drop),
        move |gpu, data, output| {
            let longs = data.words.iter().copied().map(long);
            expect(gpu, output, reference::scan(0, longs, u64::wrapping_add, false))
        },
    )
}
