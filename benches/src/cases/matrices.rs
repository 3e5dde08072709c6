//! The matrix product of examples/matmul.

use anyhow::{Result, ensure};
use lanework_primitives::KernelCache;
use matmul::{Matmul, Sides};

use super::{Case, Kind, case, read};
use crate::Data;
use crate::data::unit;

pub const CASES: &[Kind] = &[case("matmul", "matmul_4096", product).at_least(SIDE * SIDE)];

const SIDE: usize = 4096;

/// The first and the last words as squares of floats from 0 to 1, and their side. It is less than
/// [`SIDE`] only if there are too few words.
fn factors(data: &Data) -> ([Vec<f32>; 2], usize) {
    let (words, side) = (&data.words, data.words.len().isqrt().min(SIDE));
    let square =
        |first: usize| words[first..][..side * side].iter().map(|&word| unit(word)).collect();
    ([square(0), square(words.len() - side * side)], side)
}

fn product(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (gpu, matmul, ([a, b], side)) = (kernels.gpu(), Matmul::new(kernels)?, factors(data));
    let (a, b) = (gpu.upload(&a)?, gpu.upload(&b)?);
    let sides = Sides { m: side as u32, n: side as u32, k: side as u32 };
    Case::new(
        gpu.zeroed(side * side)?,
        move |rec, c| matmul.record(rec, sides, [&a, &b], c),
        |gpu, data, c| {
            // Freivalds' check: (a b) x against a (b x), which takes no cubic time.
            let ([a, b], side) = factors(data);
            let times = |matrix: &[f32], vector: &[f64]| -> Vec<f64> {
                let dot =
                    |row: &[f32]| row.iter().zip(vector).map(|(&m, v)| f64::from(m) * v).sum();
                matrix.chunks(side).map(dot).collect()
            };
            let x: Vec<_> =
                data.words[..side].iter().map(|&word| f64::from(1 + word % 8)).collect();
            let mut rows = times(&read(gpu, c)?, &x).into_iter().zip(times(&a, &times(&b, &x)));
            ensure!(
                rows.all(|(found, exact)| (found - exact).abs() <= exact * 2e-6),
                "the product is wrong"
            );
            Ok(())
        },
    )
}
