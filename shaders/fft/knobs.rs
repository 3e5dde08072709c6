//! The numbers that change only speed and rounding. Sizes are for `f32`, and `f64` gets half as many points.

use lanework_shaders::authoring::DeviceClass::{Cpu, Nvidia};
use lanework_shaders::authoring::Knob;

const fn points(name: &'static str, value: u32) -> Knob {
    Knob::new(name, value, |n| n.is_power_of_two() && (64..=16_384).contains(&n))
}

/// The points that a workgroup takes of short rows.
pub const ROW_TILE: Knob = points("fft_row_tile", 1024).on(Cpu, 256).at_most_for_slow_compiler(512);
/// The same of columns.
pub const COLUMN_TILE: Knob =
    points("fft_column_tile", 4096).on(Cpu, 512).at_most_for_slow_compiler(1024);
/// The most that it takes, where that saves a pass.
pub const LARGEST_TILE: Knob =
    points("fft_largest_tile", 4096).on(Nvidia, 8192).on(Cpu, 2048).at_most_for_slow_compiler(2048);
/// The fewest columns that it takes side by side. Four `f32` points are a sector of the cache.
pub const LEAST_COLUMNS: Knob =
    Knob::new("fft_least_columns", 4, |n| n.is_power_of_two() && n <= 32);
/// The points that a thread should hold.
pub const HELD: Knob =
    Knob::new("fft_held", 16, |n| (2..=64).contains(&n)).on(Cpu, 8).at_most_for_slow_compiler(8);
/// The largest butterfly that is not a prime.
pub const RADIX: Knob =
    Knob::new("fft_radix", 16, |n| (2..=32).contains(&n)).on(Cpu, 8).at_most_for_slow_compiler(8);
/// From this length on, a row of `f32` that is only transformed gets twice [`HELD`] and [`RADIX`]. Few such tiles are resident,
/// so each must have more loads under way.
pub const LONG_ROW: Knob = Knob::new("fft_long_row", u32::MAX, |_| true).on(Nvidia, 4096);
/// The largest prime that has a butterfly. A length with any larger goes by a chirp.
pub const PRIME: Knob =
    Knob::new("fft_prime", 31, |n| (5..=31).contains(&n)).on(Cpu, 13).at_most_for_slow_compiler(7);
/// Transforms go through all their passes together, as many as have this much scratch in all.
pub const SCRATCH_KIB: Knob = Knob::new("fft_scratch_kib", 512 << 10, |n| n > 0);

/// Every one.
pub const ALL: [Knob; 9] =
    [ROW_TILE, COLUMN_TILE, LARGEST_TILE, LEAST_COLUMNS, HELD, RADIX, LONG_ROW, PRIME, SCRATCH_KIB];
