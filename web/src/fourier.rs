//! Fourier transforms. Each is a filter that turns every bin so as to shift its signal by one, which whole numbers show exactly.

use lanework_fft::*;

use crate::job::{Commands, Data};

fn shifting<In, Out>(
    plan: fn(&[usize], String) -> Plan<In, Out>,
    sides: &[usize],
    bins: usize,
) -> Plan<In, Out> {
    let angle =
        format!("radians(360.0) * (f32(index % {bins}u) / {}.0 - 0.5)", sides[sides.len() - 1]);
    plan(sides, format!("-complex_mul(value, Complex(cos({angle}), sin({angle})))")).normalised()
}

fn check(
    kernels: &KernelCache,
    data: &mut Data,
    plan: Plan<u32>,
    sides: &[usize],
) -> Result<Commands> {
    let (fft, size) = (Fft::new(kernels, plan)?, sides.iter().product::<usize>());
    // WGSL promises a cosine only to 11 bits.
    let items = Vec::from_iter(
        data.random()
            .into_iter()
            .cycle()
            .take(data.len().next_multiple_of(size))
            .map(|word| word % 64),
    );
    let shifted =
        items.chunks(sides[sides.len() - 1]).flat_map(|row| row[1..].iter().chain(&row[..1]));
    let (input, output) = (data.input(&items)?, data.output(shifted.copied())?);
    Ok(Box::new(move |rec| fft.record(rec, &input, &output).map(drop)))
}

pub fn complex(kernels: &KernelCache, data: &mut Data, len: usize) -> Result<Commands> {
    let plan = shifting(|sides, turn| Plan::<Complex<f32>>::filter(sides, turn), &[len], len);
    check(kernels, data, plan.load("Complex(0.0, f32(item))").store("u32(round(value.y))"), &[len])
}

pub fn real(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let plan = shifting(|sides, turn| Plan::<f32>::real_filter(sides, turn), &[9, 20], 11);
    check(kernels, data, plan.load("f32(item)").store("u32(round(value))"), &[9, 20])
}
