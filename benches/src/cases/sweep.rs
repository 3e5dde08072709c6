//! Series of cases that differ in one number, to find where speed falls off a cliff.

use std::fmt;

use anyhow::Result;
use lanework_primitives::KernelCache;

use super::histograms::{Keys, histogram};
use super::segmented::{self, Cuts};
use super::{Case, elements, named};
use crate::Data;

/// The points for a device's largest size.
pub type Sweep = fn(usize) -> Vec<Point>;

/// Each under its name.
pub const SWEEPS: [(&str, Sweep); 4] =
    [("widths", widths), ("bins", bins), ("elements", element_sizes), ("lengths", lengths)];

type Build = dyn Fn(&KernelCache, &Data) -> Result<Case> + Sync;

/// One case of a series.
pub struct Point {
    /// What the series is of.
    pub series: &'static str,
    /// The number that varies.
    pub x: usize,
    /// The words of data that it takes.
    pub n: usize,
    /// The least that it must read and write.
    pub bytes: usize,
    build: Box<Build>,
}

impl Point {
    /// Builds the case, runs it once and checks the result.
    pub fn checked(&self, kernels: &KernelCache, data: &Data) -> Result<Case> {
        (self.build)(kernels, data)?.checked(&format!("{self:?}"), kernels.gpu(), data)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.series, self.x)
    }
}

/// The powers of two in a range, and `others` that are in it too.
fn steps(least: usize, most: usize, others: &[usize]) -> Vec<usize> {
    let mut all: Vec<_> = (0..=most.ilog2()).map(|log| 1 << log).chain(others.to_vec()).collect();
    all.retain(|x| (least..=most).contains(x));
    all.sort_unstable();
    all
}

fn widths(largest: usize) -> Vec<Point> {
    let (n, mut points) = (largest / 2, Vec::new());
    for width in steps(1, n / 4, &[3, 5, 7, 9, 17, 33, 127, 1023, 2049, 65_537, 999_999]) {
        let (items, rows) = (n / width * width, n / width);
        let mut add = |series, words: usize, build: Box<Build>| {
            points.push(Point { series, x: width, n, bytes: 4 * words, build });
        };
        let sum = |cuts| Box::new(move |k: &_, d: &_| segmented::sum::<u32>(k, d, cuts));
        let scan = |cuts| Box::new(move |k: &_, d: &_| segmented::scan::<u32>(k, d, cuts));
        add("row sum", items + rows, sum(Cuts::Rows(width)));
        add("segment sum", items + 2 * rows, sum(Cuts::Offsets(width)));
        add("row scan", 2 * items, scan(Cuts::Rows(width)));
        add("segment scan", 2 * items + rows, scan(Cuts::Offsets(width)));
    }
    points
}

fn bins(largest: usize) -> Vec<Point> {
    let (n, mut points) = (largest / 2, Vec::new());
    for bins in steps(2, n / 4, &[3, 2049, 4097, 32_769]) {
        for (series, keys) in
            [("even", Keys::Even), ("Zipf", Keys::Zipf), ("half in one", Keys::HalfInOne)]
        {
            let build = Box::new(move |k: &_, d: &_| histogram(k, d, bins as u32, keys));
            points.push(Point { series, x: bins, n, bytes: 4 * (n + bins), build });
        }
    }
    points
}

fn element_sizes(largest: usize) -> Vec<Point> {
    let (n, mut points) = (largest / 2, Vec::new());
    for &(size, builds) in elements::BY_SIZE {
        for ((series, each), build) in
            [("reduce", 4), ("scan", 8), ("compact", 6)].into_iter().zip(builds)
        {
            points.push(Point { series, x: size, n, bytes: each * n, build: Box::new(build) });
        }
    }
    points
}

fn lengths(largest: usize) -> Vec<Point> {
    let cases =
        [("reduce", 4), ("scan", 8), ("compact_predicate", 6), ("histogram", 4), ("sort_keys", 8)];
    let point = |n, (series, each)| {
        let build = Box::new(move |k: &KernelCache, d: &_| named(k.gpu(), series)?.built(k, d));
        Point { series, x: n, n, bytes: each * n, build }
    };
    steps(1 << 10, largest, &[])
        .into_iter()
        .flat_map(|n| cases.map(|case| point(n, case)))
        .collect()
}
