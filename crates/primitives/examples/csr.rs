//! Builds a compressed sparse row matrix from an unordered edge list, and multiplies a vector by
//! it, in one submit.

mod support;

use std::process::ExitCode;

use lanework_primitives::{
    Bins, Gather, Gpu, Histogram, Input, KernelCache, Map, Operator, Scan, ScanOptions,
    SegmentedReduce, Segments, Sort, SortOptions,
};

use support::{Outcome, check, exit_code};

const VERTEX_BITS: u32 = 16;
const VERTICES: usize = 1 << VERTEX_BITS;
const EDGES: usize = 500_000;

/// One term of a row's dot product. It is summed as it is loaded, and never stored.
const TERM: &str = "
    @group(1) @binding(0) var<storage, read> columns: array<u32>;
    @group(1) @binding(1) var<storage, read> vector: array<f32>;

    fn map(weight: f32, entry: u32) -> f32 { return weight * vector[columns[entry]]; }";

struct Edges {
    rows: Vec<u32>,
    columns: Vec<u32>,
    weights: Vec<f32>,
}

/// Row r has the entries from `offsets[r]` up to `offsets[r + 1]`, in order of column.
struct Csr {
    offsets: Vec<u32>,
    columns: Vec<u32>,
    weights: Vec<f32>,
}

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Outcome {
    // As in real graphs, a few rows are huge and many are empty. Values are small whole numbers,
    // so that sums are exact in any order.
    let mut rng = fastrand::Rng::with_seed(1);
    let edges = Edges {
        rows: (0..EDGES).map(|_| rng.u32(..VERTICES as u32) >> rng.u32(..VERTEX_BITS)).collect(),
        columns: (0..EDGES).map(|_| rng.u32(..VERTICES as u32)).collect(),
        weights: (0..EDGES).map(|_| rng.i8(1..=4).into()).collect(),
    };
    let vector: Vec<f32> = (0..VERTICES).map(|_| rng.i8(-8..=8).into()).collect();

    let gpu = Gpu::new_blocking()?;
    let (matrix, product) = on_gpu(&gpu, &edges, &vector)?;
    let (expected_matrix, expected_product) = on_cpu(&edges, &vector);
    check("offsets", &matrix.offsets, &expected_matrix.offsets)?;
    check("columns", &matrix.columns, &expected_matrix.columns)?;
    check("weights", &matrix.weights, &expected_matrix.weights)?;
    check("product", &product, &expected_product)?;

    let degrees = matrix.offsets.windows(2).map(|row| row[1] - row[0]);
    let empty = degrees.clone().filter(|&degree| degree == 0).count();
    let longest = degrees.max().unwrap_or(0);
    println!("{EDGES} entries in {VERTICES} rows: {empty} are empty, the longest has {longest}");
    println!("the product begins {:?}", &product[..5]);
    println!("{gpu} agrees with the CPU");
    Ok(())
}

fn on_gpu(gpu: &Gpu, edges: &Edges, vector: &[f32]) -> Outcome<(Csr, Vec<f32>)> {
    let kernels = KernelCache::new(gpu);
    let histogram = Histogram::new(&kernels)?;
    let scan = Scan::new(&kernels, Operator::sum())?;
    let sort = Sort::<u32, u32>::new(&kernels)?;
    let (gather_u32, gather_f32) = (Gather::<u32>::new(&kernels)?, Gather::<f32>::new(&kernels)?);
    let multiply = SegmentedReduce::new(&kernels, Map::wgsl(TERM).then(Operator::sum()))?;

    let (edge_rows, edge_columns) = (gpu.upload(&edges.rows)?, gpu.upload(&edges.columns)?);
    let (edge_weights, vector) = (gpu.upload(&edges.weights)?, gpu.upload(vector)?);
    let (columns, weights) = (gpu.zeroed(EDGES)?, gpu.zeroed(EDGES)?);
    let (offsets, product) = (gpu.zeroed(VERTICES + 1)?, gpu.zeroed::<f32>(VERTICES)?);

    let (offsets, columns, weights, product) = gpu.run(|rec| {
        // Count each row's entries, and turn the counts into offsets where they lie.
        let degrees = offsets.slice(..VERTICES)?;
        histogram.record(rec, &edge_rows, degrees, Bins::starting_at(0))?;
        scan.record(rec, degrees, &offsets, ScanOptions::offsets())?;

        // Sort by column and then by row. The second sort is stable, so columns stay in order.
        let (keys, order) = (rec.scratch(EDGES)?, rec.scratch(EDGES)?);
        let by_vertex = SortOptions::ascending().bits(0..VERTEX_BITS);
        sort.record(rec, &edge_columns, &keys, by_vertex.indices(&order))?;
        gather_u32.record(rec, &edge_rows, &order, &keys)?;
        sort.record(rec, &keys, &keys, by_vertex.values(&order, &order))?;
        gather_u32.record(rec, &edge_columns, &order, &columns)?;
        gather_f32.record(rec, &edge_weights, &order, &weights)?;

        let terms = Input::new(&weights).bind("columns", &columns).bind("vector", &vector);
        multiply.record(rec, terms, Segments::offsets(&offsets), &product)?;
        Ok((rec.read(&offsets)?, rec.read(&columns)?, rec.read(&weights)?, rec.read(&product)?))
    })?;

    let matrix =
        Csr { offsets: offsets.wait()?, columns: columns.wait()?, weights: weights.wait()? };
    Ok((matrix, product.wait()?))
}

fn on_cpu(Edges { rows, columns, weights }: &Edges, vector: &[f32]) -> (Csr, Vec<f32>) {
    let mut order: Vec<_> = (0..EDGES).collect();
    order.sort_by_key(|&edge| (rows[edge], columns[edge]));
    let start_of = |row| order.partition_point(|&edge| rows[edge] < row) as u32;
    let matrix = Csr {
        offsets: (0..=VERTICES as u32).map(start_of).collect(),
        columns: order.iter().map(|&edge| columns[edge]).collect(),
        weights: order.iter().map(|&edge| weights[edge]).collect(),
    };

    let mut product = vec![0.0; VERTICES];
    for edge in 0..EDGES {
        product[rows[edge] as usize] += weights[edge] * vector[columns[edge] as usize];
    }
    (matrix, product)
}
