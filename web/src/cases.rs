//! Each primitive, beside its sequential reference.

use lanework_primitives::*;
use lanework_testkit::reference::{
    self, inclusive_sums, run_keys, run_lengths, run_offsets, runs, segments, sum,
};

use crate::job::{Case, Commands, Data};
use crate::{fourier, pipelines, sorts};

pub const CASES: &[(&str, Case)] = &[
    ("reduce", reduce),
    ("scan", scan),
    ("scan, custom operator", scan_custom),
    ("scan, monotonic", scan_monotonic),
    ("compact", compact),
    ("partition", partition),
    ("sort pairs", sorts::pairs),
    ("sort halves", sorts::halves),
    ("sort by two keys", sorts::by_two_keys),
    ("merge sort", sorts::by_comparison),
    ("segmented sort", sorts::segmented),
    ("top k", sorts::top_k),
    ("medians of segments", sorts::medians),
    ("histogram", histogram),
    ("histogram of floats", histogram_of_floats),
    ("run lengths", run_length),
    ("reduce by key", reduce_by_key),
    ("scan by key", scan_by_key),
    ("segmented reduce", segmented_reduce),
    ("sums of wide rows", |kernels, data| row_sums(kernels, data, 100)),
    ("sums of narrow rows", |kernels, data| row_sums(kernels, data, 3)),
    ("segmented scan", segmented_scan),
    ("merge", pipelines::merge),
    ("search", pipelines::search),
    ("offsets of cells", pipelines::offsets),
    ("expand", pipelines::expand),
    ("columns", pipelines::columns::<7>),
    ("wide columns", pipelines::columns::<1030>),
    ("transform and difference", pipelines::transform),
    ("draw arguments", pipelines::draw_arguments),
    ("reduce into bins", pipelines::into_bins),
    ("tables", pipelines::tables),
    ("fft", |kernels, data| fourier::complex(kernels, data, 1000)),
    ("fft of a prime", |kernels, data| fourier::complex(kernels, data, 37)),
    ("fft of real images", fourier::real),
    ("gather", gather),
    ("scatter", scatter),
    ("fill", fill),
    ("iota", iota),
    ("user kernel", user_kernel),
    ("length on the GPU", gpu_length),
];

fn reduce(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let reduce = Reduce::new(kernels, Operator::sum())?;
    let items = data.random();
    let (input, total) = (data.input(&items)?, data.output([sum(&items)])?);
    Ok(Box::new(move |rec| reduce.record(rec, &input, &total)))
}

fn scan(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let scan = Scan::new(kernels, Operator::sum())?;
    let items = data.random();
    let (input, output) = (data.input(&items)?, data.output(inclusive_sums(&items))?);
    Ok(Box::new(move |rec| scan.record(rec, &input, &output, Prefix::Inclusive).map(drop)))
}

/// Composes maps `x * scale + shift`, which do not commute. A word holds 16 bits of each.
fn scan_custom(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    const COMPOSE: &str = "
        fn identity() -> u32 { return 1u; }
        fn combine(a: u32, b: u32) -> u32 {
            return ((a * b) & 0xffffu) | (((a >> 16u) * b + (b >> 16u)) << 16u);
        }";
    let compose = |a: u32, b: u32| {
        (a.wrapping_mul(b) & 0xffff) | ((a >> 16).wrapping_mul(b).wrapping_add(b >> 16) << 16)
    };
    let scan = Scan::new(kernels, Operator::<u32>::wgsl(COMPOSE))?;
    // Even scales would soon multiply to zero, and hide all that came before.
    let maps: Vec<_> = data.random().into_iter().map(|map| map | 1).collect();
    let before = reference::scan(1, maps.iter().copied(), compose, false);
    let (input, output) = (data.input(&maps)?, data.output(before)?);
    Ok(Box::new(move |rec| scan.record(rec, &input, &output, Prefix::Exclusive).map(drop)))
}

/// Few enough ones that every sum is exact.
fn scan_monotonic(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let scan = Scan::<f32>::monotonic(kernels, Operator::sum())?;
    let weights: Vec<_> = data.random().into_iter().map(|word| u32::from(word % 8 == 0)).collect();
    let output = data.output(inclusive_sums(&weights).map(float_bits))?;
    let input = data.input(&weights.into_iter().map(float_bits).collect::<Vec<_>>())?;
    Ok(Box::new(move |rec| {
        scan.record(rec, as_floats(&input)?, as_floats(&output)?, Prefix::Inclusive).map(drop)
    }))
}

fn compact(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let compact = Compact::<u32>::new(kernels, Keep::wgsl(IS_ODD))?;
    let items = data.random();
    let (odd, _) = odd_and_even(&items);
    let (input, count) = (data.input(&items)?, data.output([odd.len() as u32])?);
    let output = data.roomy_output(odd)?;
    Ok(Box::new(move |rec| compact.record(rec, &input, &output, &count).map(drop)))
}

fn partition(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let partition = Partition::<u32>::new(kernels, Keep::wgsl(IS_ODD))?;
    let items = data.random();
    let (odd, even) = odd_and_even(&items);
    let (input, count) = (data.input(&items)?, data.output([odd.len() as u32])?);
    let output = data.output([odd, even].concat())?;
    Ok(Box::new(move |rec| partition.record(rec, &input, &output, &count).map(drop)))
}

fn histogram(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let histogram = Histogram::<u32>::new(kernels)?;
    let keys: Vec<_> = data.random().into_iter().map(|word| word % 256).collect();
    let counts = reference::histogram(256, keys.iter().map(|&key| key as usize));
    let (keys, counts) = (data.input(&keys)?, data.output(counts)?);
    Ok(Box::new(move |rec| histogram.record(rec, &keys, &counts, Bins::starting_at(0))))
}

/// Whole numbers, of which one in 55 lies on an edge.
fn histogram_of_floats(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let histogram = Histogram::<f32>::new(kernels)?;
    let keys: Vec<_> = data.random().into_iter().map(|word| word % 1100).collect();
    let counts = reference::histogram(20, keys.iter().map(|&key| key as usize / 55));
    let keys = data.input(&keys.into_iter().map(float_bits).collect::<Vec<_>>())?;
    let counts = data.output(counts)?;
    Ok(Box::new(move |rec| {
        histogram.record(rec, as_floats(&keys)?, &counts, Bins::even(0.0..1100.0))
    }))
}

fn run_length(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let encode = RunLength::new(kernels)?;
    let keys = data.runs();
    let values = data.roomy_output(run_keys(&keys))?;
    let lengths = data.roomy_output(run_lengths(&keys))?;
    let (input, count) = (data.input(&keys)?, data.output([runs(&keys).count() as u32])?);
    Ok(Box::new(move |rec| encode.record(rec, &input, &values, &lengths, &count).map(drop)))
}

fn reduce_by_key(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let reduce = ReduceByKey::new(kernels, Operator::sum())?;
    let (keys, items) = (data.runs(), data.random());
    let unique = data.roomy_output(run_keys(&keys))?;
    let totals = data.roomy_output(segments(&items, &run_offsets(&keys)).map(sum))?;
    let count = data.output([runs(&keys).count() as u32])?;
    let (keys, input) = (data.input(&keys)?, data.input(&items)?);
    Ok(Box::new(move |rec| reduce.record(rec, &keys, &input, &unique, &totals, &count).map(drop)))
}

fn scan_by_key(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let scan = ScanByKey::new(kernels, Operator::sum())?;
    let (keys, items) = (data.runs(), data.random());
    let output = data.output(segments(&items, &run_offsets(&keys)).flat_map(inclusive_sums))?;
    let (keys, input) = (data.input(&keys)?, data.input(&items)?);
    Ok(Box::new(move |rec| scan.record(rec, &keys, &input, &output, Prefix::Inclusive).map(drop)))
}

fn segmented_reduce(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let reduce = SegmentedReduce::new(kernels, Operator::sum())?;
    let (keys, items) = (data.runs(), data.random());
    let totals = data.output(segments(&items, &run_offsets(&keys)).map(sum))?;
    let (offsets, input) = (data.input(&run_offsets(&keys))?, data.input(&items)?);
    Ok(Box::new(move |rec| reduce.record(rec, &input, Segments::offsets(&offsets), &totals)))
}

/// Wide rows go a tile at a time, and narrow ones to a thread each.
fn row_sums(kernels: &KernelCache, data: &mut Data, width: usize) -> Result<Commands> {
    let (reduce, mut items) = (SegmentedReduce::new(kernels, Operator::sum())?, data.random());
    items.truncate(items.len() / width * width);
    let (totals, input) = (data.output(items.chunks(width).map(sum))?, data.input(&items)?);
    Ok(Box::new(move |rec| reduce.record(rec, &input, Segments::rows(width as u32), &totals)))
}

fn segmented_scan(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let scan = SegmentedScan::new(kernels, Operator::sum())?;
    let (keys, items) = (data.runs(), data.random());
    let output = data.output(segments(&items, &run_offsets(&keys)).flat_map(inclusive_sums))?;
    let (offsets, input) = (data.input(&run_offsets(&keys))?, data.input(&items)?);
    Ok(Box::new(move |rec| {
        scan.record(rec, &input, Segments::offsets(&offsets), &output, Prefix::Inclusive).map(drop)
    }))
}

fn gather(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let gather = Gather::new(kernels)?;
    let (items, indices) = (data.random(), data.permutation());
    let output = data.output(reference::gather(&items, &indices))?;
    let (input, indices) = (data.input(&items)?, data.input(&indices)?);
    Ok(Box::new(move |rec| gather.record(rec, &input, &indices, &output).map(drop)))
}

fn scatter(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let scatter = Scatter::new(kernels)?;
    let (scattered, indices) = (data.random(), data.permutation());
    let items = reference::gather(&scattered, &indices);
    let (input, indices) = (data.input(&items)?, data.input(&indices)?);
    let output = data.output(scattered)?;
    Ok(Box::new(move |rec| scatter.record(rec, &input, &indices, &output)))
}

fn fill(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (fill, output) = (Fill::new(kernels)?, data.output(vec![7; data.len()])?);
    Ok(Box::new(move |rec| fill.record(rec, &output, 7)))
}

fn iota(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (iota, output) = (Iota::new(kernels)?, data.output((7..).take(data.len()))?);
    Ok(Box::new(move |rec| iota.record(rec, &output, 7)))
}

/// On a slice that starts where no binding can.
fn user_kernel(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let kernel = kernels.kernel(MULTIPLY, "main")?;
    let items = data.random();
    let output = data.output(items[3..].iter().map(|item| item.wrapping_mul(5)))?;
    let input = data.input(&items)?;
    Ok(Box::new(move |rec| multiply(&kernel, rec, input.slice(3..)?, &output, 5)))
}

/// Compacts, then sums and multiplies the survivors, whose number the host never learns.
fn gpu_length(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let compact = Compact::<u32>::new(kernels, Keep::wgsl(IS_ODD))?;
    let reduce = Reduce::new(kernels, Operator::sum())?;
    let kernel = kernels.kernel(MULTIPLY, "main")?;
    let items = data.random();
    let (odd, even) = odd_and_even(&items);
    let (count, total) = (data.output([odd.len() as u32])?, data.output([sum(&odd)])?);
    let untouched = even.iter().map(|_| 0);
    let products = data.output(odd.iter().map(|item| item.wrapping_mul(9)).chain(untouched))?;
    // The survivors' buffer starts full, so that a kernel that runs past them shows.
    let (input, kept) = (data.input(&items)?, data.input(&items)?);
    Ok(Box::new(move |rec| {
        let kept = compact.record(rec, &input, &kept, &count)?;
        reduce.record(rec, kept, &total)?;
        multiply(&kernel, rec, kept, &products, 9)
    }))
}

const IS_ODD: &str = "item % 2u == 1u";

const MULTIPLY: &str = "
    struct Params { factor: u32 }
    @group(0) @binding(0) var<storage> input: array<u32>;
    @group(0) @binding(1) var<storage, read_write> output: array<u32>;

    @compute @workgroup_size(128)
    fn main(at: Invocation) {
        let i = thread_index(at);
        if i < input_len() { output[i] = input[input_start() + i] * params().factor; }
    }";

fn multiply(
    kernel: &Kernel,
    rec: &mut Recorder<'_>,
    input: Slice<'_, u32>,
    output: &Buffer<u32>,
    factor: u32,
) -> Result<()> {
    let bindings = Bindings::new().bind("input", input).bind("output", output).params(&factor);
    kernel.record(rec, bindings, Grid::over(input))
}

fn float_bits(number: u32) -> u32 {
    (number as f32).to_bits()
}

fn as_floats(words: &Buffer<u32>) -> Result<Slice<'_, f32>> {
    words.slice(..)?.cast()
}

fn odd_and_even(items: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let those = |parity| reference::compact(items, move |item, _| item % 2 == parity).collect();
    (those(1), those(0))
}
