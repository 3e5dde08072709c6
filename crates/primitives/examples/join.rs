//! A join whose keys repeat on both sides, in one submit and with no kernel of its own:
//!
//! ```sql
//! SELECT orders.rowid, offers.rowid FROM orders JOIN offers USING (product)
//! ORDER BY offers.cents, orders.quantity DESC LIMIT 20
//! ```

mod support;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::process::ExitCode;

use lanework_primitives::*;

use support::{Outcome, check, exit_code};

const ORDERS: usize = 200_000;
const OFFERS: usize = 30_000;
const PRODUCTS: u32 = 20_000;
const MOST_MATCHES: usize = 500_000;
const LIMIT: usize = 20;

/// An order's item is the first of its offers, once those are sorted by product.
const MATCHES: &str = "
    @group(1) @binding(0) var<storage> ends: array<u32>;
    @group(1) @binding(1) var<storage> offers: array<u32>;

    fn map(first: u32, order: u32) -> u32 { return ends[order] - first; }
    fn expand(first: u32, order: u32, rank: u32) -> vec2u { return vec2(order, offers[first + rank]); }";

const CENTS: &str = "
    @group(1) @binding(0) var<storage> cents: array<u32>;
    fn map(rows: vec2u, index: u32) -> u32 { return cents[rows.y]; }";

const QUANTITY: &str = "
    @group(1) @binding(0) var<storage> quantities: array<u32>;
    fn map(rows: vec2u, index: u32) -> u32 { return quantities[rows.x]; }";

/// A column of products, and one of quantities or of cents.
type Table = [Vec<u32>; 2];

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Outcome {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut table =
        |rows, most| [PRODUCTS, most].map(|end| Vec::from_iter((0..rows).map(|_| rng.u32(..end))));
    let (orders, offers) = (table(ORDERS, 12), table(OFFERS, 5000));

    let gpu = Gpu::builder().limits(wgpu::Limits::default()).open_blocking()?;
    let ((best, count), expected) = (on_gpu(&gpu, &orders, &offers)?, on_cpu(&orders, &offers));
    check("count", &[count as usize], &[expected.len()])?;
    check("rows", &best, &expected[..LIMIT])?;

    let [order, offer] = best[0].map(|row| row as usize);
    println!(
        "{count} pairs match; the best is {} items at {} cents",
        orders[1][order], offers[1][offer]
    );
    println!("{gpu} agrees with the CPU");
    Ok(())
}

/// The best pairs of rows, and how many there are in all.
fn on_gpu(gpu: &Gpu, orders: &Table, offers: &Table) -> Outcome<(Vec<[u32; 2]>, u32)> {
    let kernels = &KernelCache::new(gpu);
    let (sort, search) = (Sort::<u32, u32>::new(kernels)?, Search::new(kernels)?);
    let pair_up = Expand::<u32, [u32; 2]>::new(kernels, Map::wgsl(MATCHES), MATCHES)?;
    let by = |column| By::map(Map::<[u32; 2], u32>::wgsl(column));
    let order_by = SortBy::new(kernels, [by(CENTS), by(QUANTITY).descending()])?;

    let (ordered, quantities) = (gpu.upload(&orders[0])?, gpu.upload(&orders[1])?);
    let (offered, cents) = (gpu.upload(&offers[0])?, gpu.upload(&offers[1])?);
    let (offer_rows, firsts, ends) =
        (gpu.zeroed(OFFERS)?, gpu.zeroed(ORDERS)?, gpu.zeroed(ORDERS)?);
    let (pairs, count) = (gpu.zeroed(MOST_MATCHES)?, gpu.zeroed(1)?);
    let (best, count) = gpu.run(|rec| {
        sort.record(rec, &offered, &offered, SortOptions::ascending().indices(&offer_rows))?;
        search.record(rec, &offered, &ordered, &firsts, SearchOptions::both_bounds(&ends))?;
        let ranges = Input::new(&firsts).column("ends", &ends).bind("offers", &offer_rows);
        let pairs = pair_up.record(rec, ranges, &pairs, &count)?;
        order_by.record(
            rec,
            Input::new(pairs).bind("cents", &cents).bind("quantities", &quantities),
            pairs,
        )?;
        Ok((rec.read(pairs.slice(..LIMIT)?)?, rec.read(&count)?))
    })?;
    Ok((best.wait()?, count.one().wait()?))
}

fn on_cpu([ordered, quantities]: &Table, [offered, cents]: &Table) -> Vec<[u32; 2]> {
    let mut offers_of = HashMap::<u32, Vec<u32>>::new();
    (0..).zip(offered).for_each(|(row, &product)| offers_of.entry(product).or_default().push(row));
    let matches = |(order, product)| {
        offers_of.get(product).into_iter().flatten().map(move |&offer| [order, offer])
    };
    let mut pairs = Vec::from_iter((0..).zip(ordered).flat_map(matches));
    pairs.sort_by_key(|&[order, offer]| {
        (cents[offer as usize], Reverse(quantities[order as usize]))
    });
    pairs
}
