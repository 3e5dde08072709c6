//! The radix sort that takes one dispatch a digit.

use lanework_shaders::CodePath;
use lanework_shaders::authoring::DeviceClass::Nvidia;
use lanework_shaders::authoring::{Knob, Tuning};

use super::{Sorting, payload, words_a_digit};
use crate::engine::{SPINS, STALLED_BLOCKS};
use crate::{Shape, Variant};

const fn is_a_run(items: u32) -> bool {
    items.is_multiple_of(2) && 2 <= items && items <= 48
}

/// Keys that a thread holds, or 0 for no sweep. It pays only where workgroups start in order.
pub const ITEMS: Knob = Knob::new("sweep_items", 0, |n| n == 0 || is_a_run(n)).on(Nvidia, 22);
/// The same for many [bare](bare_variant) keys.
pub const LONG_ITEMS: Knob = Knob::new("long_sweep_items", 32, is_a_run);
/// The most for keys that take two words of registers, and have values.
pub const WIDE_ITEMS: Knob = Knob::new("wide_sweep_items", 18, is_a_run);
/// How many keys are many.
pub const LONG_KEYS: Knob = Knob::new("long_sweep_keys", 1 << 23, |_| true);
/// The most threads in a workgroup. The size of a tile decides a sweep's speed.
pub const THREADS: Knob =
    Knob::new("sweep_threads", 512, |n| n.is_power_of_two() && (32..=1024).contains(&n));
/// The most bits in a digit. There is a thread for each of its values.
pub const DIGIT_BITS: Knob = Knob::new("sweep_digit_bits", 8, |n| (5..=8).contains(&n));
/// The tiles that a workgroup looks back at in one go, where most of them start together.
pub const WINDOW: Knob = Knob::new("sweep_window", 8, |n| (1..=32).contains(&n));
/// The same among many keys.
pub const LONG_WINDOW: Knob = Knob::new("long_sweep_window", 2, |n| (1..=32).contains(&n));
/// The most workgroups that count digits.
pub const COUNTERS: Knob = Knob::new("sweep_counters", 792, |n| (1..=4096).contains(&n));
pub(crate) const KNOBS: [Knob; 9] =
    [ITEMS, LONG_ITEMS, WIDE_ITEMS, LONG_KEYS, THREADS, DIGIT_BITS, WINDOW, LONG_WINDOW, COUNTERS];

/// A count and its state share a word, and padding is counted too.
pub const MOST_KEYS: usize = (1 << 30) - (1 << 16);

/// Entry points `total_digits`, `plan_passes` and `sweep`.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The program.
    pub variant: Variant,
    /// The bits that a pass sorts by.
    pub digit_bits: u32,
    /// See [`COUNTERS`].
    pub counters: u32,
    /// Whether keys of 16 bits are bound as they are, and not as words.
    pub binds_u16: bool,
}

/// `None` on a device that has no use for a sweep, or no room for one.
pub fn variant(tuning: &Tuning, sorting: Sorting) -> Option<Sweep> {
    sweep(tuning, sorting, (tuning.get(&ITEMS), tuning.get(&WINDOW)), false)
}

/// The same as it suits many keys.
pub fn long_variant(tuning: &Tuning, sorting: Sorting) -> Option<Sweep> {
    sweep(tuning, sorting, (tuning.get(&ITEMS), tuning.get(&LONG_WINDOW)), false)
}

/// The same for keys of at most a word that have no values, and tie only if their bits are the same.
pub fn bare_variant(tuning: &Tuning, sorting: Sorting) -> Option<Sweep> {
    (sorting.key.size <= 4 && sorting.value_size == 0 && tuning.get(&ITEMS) > 0).then_some(())?;
    sweep(tuning, sorting, (tuning.get(&LONG_ITEMS), tuning.get(&LONG_WINDOW)), true)
}

fn sweep(
    tuning: &Tuning,
    sorting: Sorting,
    (items, window): (u32, u32),
    is_bare: bool,
) -> Option<Sweep> {
    let Sorting { key, value_size, .. } = sorting;
    let threads = tuning.get(&THREADS).min(1 << tuning.most_threads.checked_ilog2()?);
    if tuning.path != CodePath::Tuned || !tuning.has_whole_ballots || threads < 32 {
        return None;
    }
    let wanted =
        if key.size == 8 && value_size != 0 { items.min(tuning.get(&WIDE_ITEMS)) } else { items };
    let digit_bits = tuning.get(&DIGIT_BITS).min(threads.ilog2());
    let lanes = tuning.subgroup_size.filter(|&lanes| lanes <= threads).unwrap_or(4);
    let (teams, digits) = (threads / lanes.min(32), 1 << digit_bits);

    let binds_u16 = key.size == 2 && tuning.has_u16;
    let is_packed = key.size < 4 && !binds_u16;

    // Beside the cells: the tile's words for each digit, the late counts, the scan, and two flags.
    let scan_cells = Shape::carrying(tuning, threads, 1, 1).scan_cells();
    let others = digits * (words_a_digit(is_packed) + 1) + scan_cells + 12;
    let room = (tuning.workgroup_bytes / 4).checked_sub(others)?;
    let parts = if wanted * threads <= room || is_packed || !is_bare { 1 } else { 2 };
    let items = wanted.min(room / threads * parts);
    let cells = (items * threads / parts).max(teams * digits);
    if items == 0 || cells > room {
        return None;
    }

    let counters = tuning.get(&COUNTERS).min(tuning.most_workgroups.max(1));
    let keys = if binds_u16 { key.hooks_as_u16() } else { key.hooks() };
    let hooks = (keys.with_all(payload(value_size, 8)))
        .with_constant("DIGIT_BITS", digit_bits)
        .with_constant("PARTS", parts)
        .with_constant("CELLS", cells)
        .with_constant("TEAMS", teams)
        .with_constant("COUNTERS", counters)
        .with_constant("WINDOW", window)
        .with_constant("SPINS", tuning.get(&SPINS))
        .with_constant("STALLED_TILES", tuning.get(&STALLED_BLOCKS))
        .with_flag("IS_BARE", is_bare)
        .with_flag("LOADS_EARLY", key.size != 8 && value_size != 8);
    let variant = Variant::new("sort/sweep", hooks, Shape::carrying(tuning, threads, items, 1));
    Some(Sweep { variant, digit_bits, counters, binds_u16 })
}
