//! A query over a table's columns, in one submit:
//!
//! ```sql
//! SELECT count(*), sum(cents), min(weight), max(weight), list(id) FROM orders
//! WHERE region = $region AND (cents >= $least_cents OR weight > $heavier_than)
//! ```

mod support;

use std::process::ExitCode;

use bytemuck::{Pod, Zeroable};
use lanework_primitives::{Compact, Gather, Gpu, Input, Keep, KernelCache, Map, Operator, Reduce};

use support::{Outcome, check, exit_code};

const ROWS: usize = 1_000_000;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Query {
    region: u32,
    least_cents: u32,
    heavier_than: f32,
}

/// The predicate is handed one column, and looks the others up by row.
const WHERE: &str = "
    struct Params { region: u32, least_cents: u32, heavier_than: f32 }

    @group(1) @binding(0) var<storage, read> cents: array<u32>;
    @group(1) @binding(1) var<storage, read> weights: array<f32>;

    fn keep(region: u32, row: u32) -> bool {
        let query = params();
        return region == query.region
            && (cents[row] >= query.least_cents || weights[row] > query.heavier_than);
    }";

struct Orders {
    ids: Vec<u64>,
    regions: Vec<u32>,
    cents: Vec<u32>,
    weights: Vec<f32>,
}

struct Answer {
    ids: Vec<u64>,
    total_cents: u64,
    weight_range: [f32; 2],
}

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Outcome {
    let mut rng = fastrand::Rng::with_seed(1);
    let orders = Orders {
        ids: (0..ROWS).map(|_| rng.u64(..)).collect(),
        regions: (0..ROWS).map(|_| rng.u32(..8)).collect(),
        cents: (0..ROWS).map(|_| rng.u32(..1_000_000)).collect(),
        weights: (0..ROWS).map(|_| 0.1 + 30.0 * rng.f32()).collect(),
    };
    let query = Query { region: 3, least_cents: 750_000, heavier_than: 25.0 };

    let gpu = Gpu::new_blocking()?;
    let (answer, expected) = (on_gpu(&gpu, &orders, query)?, on_cpu(&orders, query));
    check("ids", &answer.ids, &expected.ids)?;
    check("total_cents", &[answer.total_cents], &[expected.total_cents])?;
    check("weight_range", &answer.weight_range, &expected.weight_range)?;

    let Answer { ids, total_cents, weight_range: [lightest, heaviest] } = answer;
    println!("{} of {ROWS} orders match", ids.len());
    println!("they total {total_cents} cents, and weigh {lightest:.3} to {heaviest:.3} kg");
    println!("{gpu} agrees with the CPU");
    Ok(())
}

fn on_gpu(gpu: &Gpu, orders: &Orders, query: Query) -> Outcome<Answer> {
    let kernels = KernelCache::new(gpu);
    let filter = Compact::indices(&kernels, Keep::wgsl(WHERE))?;
    let gather_ids = Gather::new(&kernels)?;
    let gather_cents = Gather::new(&kernels)?;
    let gather_weights = Gather::new(&kernels)?;
    // The total is past 2^32, so each item widens as it is loaded.
    let sum = Reduce::new(&kernels, Map::<u32, u64>::widen().then(Operator::sum()))?;
    let min = Reduce::new(&kernels, Operator::min())?;
    let max = Reduce::new(&kernels, Operator::max())?;

    let (ids, regions) = (gpu.upload(&orders.ids)?, gpu.upload(&orders.regions)?);
    let (cents, weights) = (gpu.upload(&orders.cents)?, gpu.upload(&orders.weights)?);
    let (rows, count) = (gpu.zeroed(ROWS)?, gpu.zeroed(1)?);
    let (kept_ids, kept_cents, kept_weights) =
        (gpu.zeroed(ROWS)?, gpu.zeroed(ROWS)?, gpu.zeroed(ROWS)?);
    let (total, range) = (gpu.zeroed(1)?, gpu.zeroed(2)?);

    let (ids, total, range) = gpu.run(|rec| {
        let table = Input::new(&regions).bind("cents", &cents).bind("weights", &weights);
        // Every slice from here on is as long as `count`, which the host never waits for.
        let rows = filter.record(rec, table.params(&query), &rows, &count)?;
        let ids = gather_ids.record(rec, &ids, rows, &kept_ids)?;
        let cents = gather_cents.record(rec, &cents, rows, &kept_cents)?;
        let weights = gather_weights.record(rec, &weights, rows, &kept_weights)?;

        sum.record(rec, cents, &total)?;
        min.record(rec, weights, range.slice(..1)?)?;
        max.record(rec, weights, range.slice(1..)?)?;
        Ok((rec.read(ids)?, rec.read(&total)?, rec.read(&range)?))
    })?;

    let range = range.wait()?;
    Ok(Answer {
        ids: ids.wait()?,
        total_cents: total.one().wait()?,
        weight_range: [range[0], range[1]],
    })
}

fn on_cpu(Orders { ids, regions, cents, weights }: &Orders, query: Query) -> Answer {
    let rows = (0..ROWS).filter(|&row| {
        regions[row] == query.region
            && (cents[row] >= query.least_cents || weights[row] > query.heavier_than)
    });
    let weights = rows.clone().map(|row| weights[row]);
    Answer {
        ids: rows.clone().map(|row| ids[row]).collect(),
        total_cents: rows.map(|row| u64::from(cents[row])).sum(),
        weight_range: [
            weights.clone().fold(f32::INFINITY, f32::min),
            weights.fold(f32::NEG_INFINITY, f32::max),
        ],
    }
}
