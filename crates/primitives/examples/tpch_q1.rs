//! The first query of TPC-H, on made-up rows whose quantity may be null, under WebGPU's default limits and with no
//! kernel of its own:
//!
//! ```sql
//! SELECT flag, status, sum(quantity), sum(price), sum(price * (1 - discount)),
//!        sum(price * (1 - discount) * (1 + tax)), avg(quantity), avg(price), avg(discount), count(*)
//! FROM lines WHERE shipped <= $last_day GROUP BY flag, status
//! ```

mod support;

use std::process::ExitCode;

use lanework_primitives::*;

use support::{Outcome, check, exit_code};

const ROWS: usize = 1_000_000;
const LAST_DAY: u32 = 2436;
const FLAGS: [char; 3] = ['A', 'N', 'R'];
const STATUSES: [char; 2] = ['F', 'O'];

/// Days count from 1992, prices are cents, and discounts and taxes are percentages.
struct Lines {
    shipped: Vec<u16>,
    flags: Vec<u8>,
    statuses: Vec<u8>,
    quantities: Vec<i32>,
    /// As Arrow has it: a bit that is set for each quantity that is not null.
    validity: Vec<u8>,
    prices: Vec<i64>,
    discounts: Vec<u8>,
    taxes: Vec<u8>,
}

/// The sums of the quantity, the price, that less its discount, that with tax, and the discount; then the number of
/// quantities, and of lines.
type Group = (i64, i64, i64, i64, i64, u32, u32);

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Outcome {
    let rng = &mut fastrand::Rng::with_seed(1);
    let lines = Lines {
        shipped: (0..ROWS).map(|_| rng.u16(..2526)).collect(),
        flags: (0..ROWS).map(|_| rng.u8(..3)).collect(),
        statuses: (0..ROWS).map(|_| rng.u8(..2)).collect(),
        quantities: (0..ROWS).map(|_| rng.i32(1..=50)).collect(),
        validity: (0..ROWS.div_ceil(8)).map(|_| rng.u8(..) | rng.u8(..) | rng.u8(..)).collect(),
        prices: (0..ROWS).map(|_| rng.i64(90_000..10_500_000)).collect(),
        discounts: (0..ROWS).map(|_| rng.u8(..=10)).collect(),
        taxes: (0..ROWS).map(|_| rng.u8(..=8)).collect(),
    };
    let gpu = Gpu::builder().limits(wgpu::Limits::default()).open_blocking()?;
    let groups = on_gpu(&gpu, &lines)?;
    check("groups", &groups, &on_cpu(&lines))?;

    println!(
        "      quantity           price      discounted         charged  quantity     price  discount    lines"
    );
    for (at, &(quantity, price, net, charged, discount, quantities, count)) in
        groups.iter().enumerate()
    {
        let [price, net, charged] =
            [(price, 1e2), (net, 1e4), (charged, 1e6)].map(|(sum, unit)| sum as f64 / unit);
        let mean = |sum: f64, count: u32| sum / f64::from(count);
        println!(
            "{} {} {quantity:>10} {price:>15.2} {net:>15.2} {charged:>15.2} {:>9.2} {:>9.2} {:>8.2}% {count:>8}",
            FLAGS[at / 2],
            STATUSES[at % 2],
            mean(quantity as f64, quantities),
            mean(price, count),
            mean(discount as f64, count),
        );
    }
    println!("{gpu} agrees with the CPU");
    Ok(())
}

fn on_gpu(gpu: &Gpu, lines: &Lines) -> Outcome<Vec<Group>> {
    table!(Line {
        shipped: u16,
        flag: u8,
        status: u8,
        quantity: i32,
        price: i64,
        discount: u8,
        tax: u8,
        has_quantity: bool
    });
    let sum = |value: &str| Map::<Line, i64>::wgsl(value).then(Operator::sum());
    let totals = Fold::from((
        sum("i64_from_i32(item.quantity)").only(Keep::wgsl("item.has_quantity")),
        sum("item.price"),
        sum("i64_mul(item.price, u64_from_u32(100u - item.discount))"),
        sum("i64_mul(item.price, u64_from_u32((100u - item.discount) * (100u + item.tax)))"),
        sum("u64_from_u32(item.discount)"),
        Fold::count().only(Keep::wgsl("item.has_quantity")),
        Fold::count(),
    ));
    let shipped = Keep::wgsl(format!("item.shipped <= {LAST_DAY}u"));
    let group = Map::<Line, u32>::wgsl("2u * item.flag + item.status");
    let query = ReduceIntoBins::mapped(&KernelCache::new(gpu), group, totals.only(shipped))?;

    let (shipped, flags) = (gpu.upload(&lines.shipped)?, gpu.upload(&lines.flags)?);
    let (statuses, quantities) = (gpu.upload(&lines.statuses)?, gpu.upload(&lines.quantities)?);
    let (prices, discounts) = (gpu.upload(&lines.prices)?, gpu.upload(&lines.discounts)?);
    let (taxes, validity) = (gpu.upload(&lines.taxes)?, gpu.upload(&lines.validity)?);
    let validity = Bitmap::new(&validity, 0);
    let table =
        Line::of(&shipped, &flags, &statuses, &quantities, &prices, &discounts, &taxes, validity)?;
    let groups = gpu.zeroed(FLAGS.len() * STATUSES.len())?;
    gpu.run(|rec| query.record_mapped(rec, &table, &groups, Bins::starting_at(0)))?;
    Ok(gpu.read(&groups)?.wait()?.into_iter().map(|totals| totals.get()).collect())
}

fn on_cpu(lines: &Lines) -> Vec<Group> {
    let mut groups = vec![Group::default(); FLAGS.len() * STATUSES.len()];
    for row in (0..ROWS).filter(|&row| u32::from(lines.shipped[row]) <= LAST_DAY) {
        let group = &mut groups
            [usize::from(lines.flags[row]) * STATUSES.len() + usize::from(lines.statuses[row])];
        let (price, discount) = (lines.prices[row], i64::from(lines.discounts[row]));
        if lines.validity[row / 8] >> (row % 8) & 1 == 1 {
            group.0 += i64::from(lines.quantities[row]);
            group.5 += 1;
        }
        let net = 100 * price - discount * price;
        group.1 += price;
        group.2 += net;
        group.3 += 100 * net + i64::from(lines.taxes[row]) * net;
        group.4 += discount;
        group.6 += 1;
    }
    groups
}
