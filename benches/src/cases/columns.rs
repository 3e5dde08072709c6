//! Folds down the columns of a matrix.

use anyhow::Result;
use lanework_primitives::{ColumnReduce, ColumnScan, KernelCache, Matrix, Operator, Prefix};

use super::{Case, Kind, case, expect};
use crate::Data;

pub const CASES: &[Kind] = &[
    case("segmented", "column_sum_4096", |k, d| sums(k, d, 4096)).against("reduce").at_least(4096),
    case("segmented", "column_sum_3", |k, d| sums(k, d, 3)).against("reduce"),
    case("segmented", "column_scan_4096", |k, d| scans(k, d, 4096)).against("scan").at_least(4096),
    case("segmented", "column_scan_1920", |k, d| scans(k, d, 1920)).against("scan").at_least(1920),
    case("segmented", "column_scan_3", |k, d| scans(k, d, 3)).against("scan"),
];

/// Each word of the whole rows, added to all those above it.
fn running_sums(data: &Data, width: usize) -> Vec<u32> {
    let mut sums = data.words[..data.words.len() / width * width].to_vec();
    (width..sums.len()).for_each(|at| sums[at] = sums[at].wrapping_add(sums[at - width]));
    sums
}

fn sums(kernels: &KernelCache, data: &Data, width: usize) -> Result<Case> {
    let width = width.min(data.words.len());
    let (reduce, input) = (ColumnReduce::new(kernels, Operator::sum())?, data.buffer.clone());
    let (len, matrix) = (input.len() / width * width, Matrix::of_width(width as u32));
    Case::new(
        kernels.gpu().zeroed(width)?,
        move |rec, totals| reduce.record(rec, input.slice(..len)?, matrix, totals).map(drop),
        move |gpu, data, totals| {
            expect(gpu, totals, running_sums(data, width).split_off(len - width))
        },
    )
}

fn scans(kernels: &KernelCache, data: &Data, width: usize) -> Result<Case> {
    let width = width.min(data.words.len());
    let (scan, input) = (ColumnScan::new(kernels, Operator::sum())?, data.buffer.clone());
    let (len, matrix) = (input.len() / width * width, Matrix::of_width(width as u32));
    Case::new(
        kernels.gpu().zeroed(len)?,
        move |rec, sums| {
            scan.record(rec, input.slice(..len)?, matrix, sums, Prefix::Inclusive).map(drop)
        },
        move |gpu, data, sums| expect(gpu, sums, running_sums(data, width)),
    )
}
