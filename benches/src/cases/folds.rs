//! Copy, reduce and scan. Every case reads the same number of bytes, but for those that say less.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use lanework_primitives::{
    Buffer, Grid, KernelCache, Operator, Prefix, Reduce, Scan, Slice, Tiling, element,
};
use lanework_testkit::reference::{self, exclusive_sums};

use super::{Case, Table, expect, read};
use crate::Data;

pub const CASES: Table = &[
    ("copy", "copy", copy),
    ("reduce", "reduce", |kernels, data| reduce(kernels, data, Operator::sum(), Part::All)),
    ("reduce", "reduce_odd_offset", |kernels, data| {
        reduce(kernels, data, Operator::sum(), Part::FromOne)
    }),
    ("reduce", "reduce_counted_1%", |kernels, data| {
        reduce(kernels, data, Operator::sum(), Part::Percent)
    }),
    ("reduce", "reduce_user_operator", |kernels, data| {
        reduce(kernels, data, user_sum(), Part::All)
    }),
    ("reduce", "reduce_struct", reduce_struct),
    ("scan", "scan", |kernels, data| scan(kernels, data, Operator::sum(), Part::All)),
    ("scan", "scan_f32", |kernels, data| {
        scan_f32(kernels, data, Scan::new(kernels, Operator::sum())?)
    }),
    ("scan", "scan_f32_monotonic", |kernels, data| {
        scan_f32(kernels, data, Scan::monotonic(kernels, Operator::sum())?)
    }),
    ("scan", "scan_odd_offset", |kernels, data| {
        scan(kernels, data, Operator::sum(), Part::FromOne)
    }),
    ("scan", "scan_counted_1%", |kernels, data| {
        scan(kernels, data, Operator::sum(), Part::Percent)
    }),
    ("scan", "scan_user_operator", |kernels, data| scan(kernels, data, user_sum(), Part::All)),
    ("scan", "scan_struct", scan_struct),
    ("scan", "scan_in_place", scan_in_place),
];

/// Which of the words a case takes.
#[derive(Clone, Copy)]
pub enum Part {
    All,
    /// An odd offset, and so a ragged length too.
    FromOne,
    /// The first 1%, by a GPU length.
    Percent,
}

/// A [`Part`] of buffers of one length.
#[derive(Clone)]
pub struct View {
    start: usize,
    end: usize,
    count: Option<Buffer<u32>>,
}

impl View {
    pub fn new(kernels: &KernelCache, data: &Data, part: Part) -> Result<Self> {
        let len = data.words.len();
        Ok(match part {
            Part::All => Self { start: 0, end: len, count: None },
            Part::FromOne => Self { start: 1, end: len, count: None },
            Part::Percent => Self {
                start: 0,
                end: len / 100,
                count: Some(kernels.gpu().upload(&[len as u32 / 100])?),
            },
        })
    }

    pub fn of<'a>(
        &'a self,
        buffer: &'a Buffer<u32>,
    ) -> lanework_primitives::Result<Slice<'a, u32>> {
        self.count.iter().try_fold(buffer.slice(self.start..)?, Slice::counted)
    }

    pub fn words<'a>(&self, data: &'a Data) -> &'a [u32] {
        &data.words[self.start..self.end]
    }
}

/// Not declared to commute, so it takes the path that keeps the order.
fn user_sum() -> Operator<u32> {
    Operator::wgsl(
        "fn identity() -> u32 { return 0u; } fn combine(a: u32, b: u32) -> u32 { return a + b; }",
    )
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    pub a: u32,
    b: u32,
    c: u32,
    d: u32,
}

element!(Quad { a, b, c, d } = "struct Quad { a: u32, b: u32, c: u32, d: u32 }");

impl Quad {
    pub fn of(data: &Data) -> &[Self] {
        bytemuck::cast_slice(&data.words[..data.words.len() / 4 * 4])
    }

    fn sum() -> Operator<Self> {
        Operator::wgsl(
            "fn identity() -> Quad { return Quad(); }
             fn combine(x: Quad, y: Quad) -> Quad { return Quad(x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d); }",
        )
    }

    fn add(self, other: Self) -> Self {
        let [x, y]: [[u32; 4]; 2] = bytemuck::cast([self, other]);
        bytemuck::cast([0, 1, 2, 3].map(|at| x[at].wrapping_add(y[at])))
    }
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
    let (kernel, quads) = (kernels.kernel(COPY, "main")?, Quad::of(data));
    Case::new(
        (kernels.gpu().upload(quads)?, kernels.gpu().zeroed::<Quad>(quads.len())?),
        move |rec, (input, output)| {
            kernel.record(rec, (input, output), Grid::tiled(input, Tiling::of(256)))
        },
        |gpu, data, (_, output)| expect(gpu, output, Quad::of(data).iter().copied()),
    )
}

fn reduce(kernels: &KernelCache, data: &Data, operator: Operator<u32>, part: Part) -> Result<Case> {
    let (reduce, input) = (Reduce::new(kernels, operator)?, data.buffer.clone());
    Case::new(
        (View::new(kernels, data, part)?, kernels.gpu().zeroed(1)?),
        move |rec, (view, total)| reduce.record(rec, view.of(&input)?, total),
        |gpu, data, (view, total)| expect(gpu, total, [reference::sum(view.words(data))]),
    )
}

fn reduce_struct(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (reduce, input) =
        (Reduce::new(kernels, Quad::sum())?, kernels.gpu().upload(Quad::of(data))?);
    Case::new(
        kernels.gpu().zeroed(1)?,
        move |rec, total| reduce.record(rec, &input, total),
        |gpu, data, total| {
            expect(gpu, total, [Quad::of(data).iter().copied().fold(Quad::zeroed(), Quad::add)])
        },
    )
}

fn scan(kernels: &KernelCache, data: &Data, operator: Operator<u32>, part: Part) -> Result<Case> {
    let (scan, input) = (Scan::new(kernels, operator)?, data.buffer.clone());
    Case::new(
        (View::new(kernels, data, part)?, kernels.gpu().zeroed(input.len())?),
        move |rec, (view, output)| {
            scan.record(rec, view.of(&input)?, view.of(output)?, Prefix::Exclusive).map(drop)
        },
        |gpu, data, (view, output)| expect(gpu, view.of(output)?, exclusive_sums(view.words(data))),
    )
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
    let unit = |word: u32| (word >> 8) as f32 / (1 << 24) as f32;
    let input = kernels.gpu().upload(&data.mapped(unit))?;
    Case::new(
        kernels.gpu().zeroed::<f32>(input.len())?,
        move |rec, output| scan.record(rec, &input, output, Prefix::Exclusive).map(drop),
        move |gpu, data, output| {
            let mut exact = 0.0;
            for (sum, &word) in read(gpu, output)?.into_iter().zip(&data.words) {
                ensure!((f64::from(sum) - exact).abs() <= exact * 1e-5, "{sum} is not {exact}");
                exact += f64::from(unit(word));
            }
            Ok(())
        },
    )
}

fn scan_struct(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (scan, input) = (Scan::new(kernels, Quad::sum())?, kernels.gpu().upload(Quad::of(data))?);
    Case::new(
        kernels.gpu().zeroed(input.len())?,
        move |rec, output| scan.record(rec, &input, output, Prefix::Exclusive).map(drop),
        |gpu, data, output| {
            let quads = Quad::of(data).iter().copied();
            expect(gpu, output, reference::scan(Quad::zeroed(), quads, Quad::add, false))
        },
    )
}
