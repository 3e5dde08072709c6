//! Sums and scans of rows and segments.

use std::sync::Arc;

use anyhow::{Result, ensure};
use lanework_primitives::{
    Buffer, Element, Gpu, KernelCache, Number, Operator, Prefix, SegmentedReduce, SegmentedScan,
    Segments,
};
use lanework_testkit::reference::{self, segments};

use super::{Case, Kind, case, read};
use crate::Data;
use crate::data::unit;
use Cuts::{Offsets, Rows, Skewed};

const FAMILY: &str = "segmented";

pub const CASES: &[Kind] = &[
    case(FAMILY, "row_sum_4", |k, d| sum::<f32>(k, d, Rows(4))),
    case(FAMILY, "row_sum_32", |k, d| sum::<f32>(k, d, Rows(32))),
    case(FAMILY, "row_sum_1024", |k, d| sum::<f32>(k, d, Rows(1024))),
    case(FAMILY, "row_sum_131072", |k, d| sum::<f32>(k, d, Rows(131_072))),
    case(FAMILY, "segment_sum_4", |k, d| sum::<f32>(k, d, Offsets(4))).against("copy"),
    case(FAMILY, "segment_sum_32", |k, d| sum::<f32>(k, d, Offsets(32))).against("copy"),
    case(FAMILY, "segment_sum_1024", |k, d| sum::<f32>(k, d, Offsets(1024))),
    case(FAMILY, "segment_sum_131072", |k, d| sum::<f32>(k, d, Offsets(131_072))),
    case(FAMILY, "segmented_reduce", |k, d| sum::<u32>(k, d, Offsets(32))).against("copy"),
    case(FAMILY, "segmented_reduce_skewed", |k, d| sum::<u32>(k, d, Skewed)).against("copy"),
    case(FAMILY, "segment_scan_4", |k, d| scan::<f32>(k, d, Offsets(4))).against("copy"),
    case(FAMILY, "segment_scan_32", |k, d| scan::<f32>(k, d, Offsets(32))).against("copy"),
    case(FAMILY, "segment_scan_1024", |k, d| scan::<f32>(k, d, Offsets(1024))),
    case(FAMILY, "segment_scan_131072", |k, d| scan::<f32>(k, d, Offsets(131_072))),
    case(FAMILY, "segmented_scan", |k, d| scan::<u32>(k, d, Offsets(32))).against("copy"),
    case(FAMILY, "segmented_scan_skewed", |k, d| scan::<u32>(k, d, Skewed)).against("copy"),
];

#[derive(Clone, Copy)]
pub enum Cuts {
    /// As many whole rows of this width as there are.
    Rows(usize),
    /// The same by their offsets.
    Offsets(usize),
    /// As many segments as of 32 items: all of one item, but for a huge one in the middle.
    Skewed,
}

/// [`Cuts`] for some data.
#[derive(Clone)]
struct Cut {
    offsets: Arc<[u32]>,
    /// Rows have none.
    on_gpu: Option<Buffer<u32>>,
    width: u32,
}

impl Cut {
    fn new(gpu: &Gpu, data: &Data, cuts: Cuts) -> Result<Self> {
        let (len, singles) = (data.words.len() as u32, data.words.len().div_ceil(64) as u32);
        let (offsets, width): (Arc<[u32]>, _) = match cuts {
            Rows(width) | Offsets(width) => ((0..=len).step_by(width).collect(), width as u32),
            Skewed => ((0..singles).chain(len - singles..=len).collect(), 0),
        };
        let on_gpu = if let Rows(_) = cuts { None } else { Some(gpu.upload(&offsets)?) };
        Ok(Self { offsets, on_gpu, width })
    }

    fn items(&self) -> usize {
        self.offsets[self.offsets.len() - 1] as usize
    }

    fn segments(&self) -> Segments<'_> {
        self.on_gpu.as_ref().map_or(Segments::rows(self.width), Segments::offsets)
    }
}

/// What is summed. The host sums it exactly, as an integer.
pub trait Addend: Element + Number {
    fn input(gpu: &Gpu, data: &Data) -> Result<Buffer<Self>>;
    fn exact(word: &u32) -> u64;
    fn is_near(self, exact: u64) -> bool;
}

impl Addend for u32 {
    fn input(_: &Gpu, data: &Data) -> Result<Buffer<Self>> {
        Ok(data.buffer.clone())
    }

    fn exact(&word: &u32) -> u64 {
        word.into()
    }

    fn is_near(self, exact: u64) -> bool {
        self == exact as u32
    }
}

impl Addend for f32 {
    fn input(gpu: &Gpu, data: &Data) -> Result<Buffer<Self>> {
        Ok(gpu.upload(&data.mapped(unit))?)
    }

    fn exact(&word: &u32) -> u64 {
        (word >> 8).into()
    }

    fn is_near(self, exact: u64) -> bool {
        (f64::from(self) * f64::from(1 << 24) - exact as f64).abs() <= exact as f64 * 1e-5
    }
}

fn expect<T: Addend>(found: Vec<T>, exact: impl Iterator<Item = u64>) -> Result<()> {
    ensure!(
        found.into_iter().zip(exact).all(|(found, exact)| found.is_near(exact)),
        "a sum is wrong"
    );
    Ok(())
}

pub fn sum<T: Addend>(kernels: &KernelCache, data: &Data, cuts: Cuts) -> Result<Case> {
    let (gpu, reduce) = (kernels.gpu(), SegmentedReduce::<T>::new(kernels, Operator::sum())?);
    let (cut, input) = (Cut::new(gpu, data, cuts)?, T::input(gpu, data)?);
    Case::new(
        (gpu.zeroed(cut.offsets.len() - 1)?, cut),
        move |rec, (sums, cut)| {
            reduce.record(rec, input.slice(..cut.items())?, cut.segments(), sums)
        },
        |gpu, data, (sums, cut)| {
            let exact =
                segments(&data.words, &cut.offsets).map(|words| words.iter().map(T::exact).sum());
            expect(read(gpu, sums)?, exact)
        },
    )
}

pub fn scan<T: Addend>(kernels: &KernelCache, data: &Data, cuts: Cuts) -> Result<Case> {
    let (gpu, scan) = (kernels.gpu(), SegmentedScan::<T>::new(kernels, Operator::sum())?);
    let (cut, input) = (Cut::new(gpu, data, cuts)?, T::input(gpu, data)?);
    Case::new(
        (gpu.zeroed(cut.items())?, cut),
        move |rec, (sums, cut)| {
            scan.record(rec, input.slice(..cut.items())?, cut.segments(), sums, Prefix::Exclusive)
                .map(drop)
        },
        |gpu, data, (sums, cut)| {
            let exact = segments(&data.words, &cut.offsets).flat_map(|words| {
                reference::scan(0, words.iter().map(T::exact), |a, b| a + b, false)
            });
            expect(read(gpu, sums)?, exact)
        },
    )
}
