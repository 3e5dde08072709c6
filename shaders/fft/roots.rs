//! Roots of unity, and the tables that hold them.

use std::f64::consts::TAU;

/// A complex number: its real part, and then its imaginary.
pub type Root = [f64; 2];

/// Up to so many powers have an entry each.
const MOST_DIRECT: u64 = 4097;

/// e^(-2πi `power` / `order`). Only an eighth of a turn goes to `sin_cos`, since a larger angle would be rounded more.
pub(crate) fn root(power: u64, order: u64) -> Root {
    let (eighth, rest) = (8 * (power % order) / order, 8 * (power % order) % order);
    let (sine, cosine) =
        angle(if eighth % 2 == 0 { rest } else { order - rest }, 8 * order).sin_cos();
    let (x, y) = if matches!(eighth, 1 | 2 | 5 | 6) { (sine, cosine) } else { (cosine, sine) };
    [if (2..6).contains(&eighth) { -x } else { x }, if eighth < 4 { -y } else { y }]
}

fn angle(power: u64, order: u64) -> f64 {
    TAU * (power as f64 / order as f64)
}

/// All that one pass reads of them.
pub(crate) struct Table {
    pub roots: Vec<Root>,
    most_direct: u32,
}

impl Table {
    /// An empty one, for a device with bindings of so many bytes.
    pub fn new(binding_bytes: u64) -> Self {
        Self { roots: Vec::new(), most_direct: (binding_bytes / 64).min(MOST_DIRECT) as u32 }
    }

    /// Adds the twiddles of a stage, as stage.wgsl reads them, and returns where they start.
    pub fn add_stage(&mut self, radix: u32, done: u32) -> u32 {
        let (first, order) = (self.roots.len() as u32, u64::from(radix * done));
        let bits = if done == 1 { 0 } else { radix.next_power_of_two().ilog2() };
        self.roots.extend(
            (0..bits)
                .flat_map(|bit| (0..u64::from(done)).map(move |phase| root(phase << bit, order))),
        );
        first
    }

    /// Adds the first `count` powers of a root, and returns the `FIRST` and `LOW_BITS` of roots.wgsl.
    pub fn add_powers(&mut self, order: u64, count: u32) -> [u32; 2] {
        let low_bits = if count <= self.most_direct { 0 } else { count.ilog2().div_ceil(2) };
        let first = self.roots.len() as u32;
        if low_bits != 0 {
            let less_one = |power| {
                [-2.0 * (angle(power, order) / 2.0).sin().powi(2), -angle(power, order).sin()]
            };
            self.roots.extend((0..1 << low_bits).map(less_one));
        }
        self.roots
            .extend((0..u64::from(count)).step_by(1 << low_bits).map(|power| root(power, order)));
        [first, low_bits]
    }
}
