//! Merge sort.

mod comparison;

use lanework_shaders::Program;
use lanework_shaders::authoring::DeviceClass::Cpu;
use lanework_shaders::authoring::{Knob, Tuning, Unrolling};

pub use comparison::Comparison;

use crate::sort::{Sorting, payload, surveyed};
use crate::variant::{RESIDENT_BYTES, threads};
use crate::{Shape, Survey, Variant};

const fn is_a_run(items: u32) -> bool {
    items % 2 == 1 && 3 <= items && items <= 31
}

/// The most keys in a thread's run.
pub const ITEMS: Knob =
    Knob::new("merge_items", 11, is_a_run).on(Cpu, 3).at_most_for_slow_compiler(5);
/// The same where one tile is all of a radix sort's input, and so may have all the workgroup memory.
pub const ONE_TILE_ITEMS: Knob =
    Knob::new("one_tile_items", 17, is_a_run).on(Cpu, 5).at_most_for_slow_compiler(5);
pub(crate) const KNOBS: [Knob; 2] = [ITEMS, ONE_TILE_ITEMS];

/// Larger keys would make tiles short, so their indices are sorted in their stead. That cannot be done in place.
pub const LARGEST_HELD_KEY: u32 = 16;
/// A long segment takes this much scratch for its counts, so none has fewer bytes of keys.
const LEAST_LONG_SEGMENT_BYTES: u32 = 1536;

/// Entry points `sort_tiles`, `copy_keys`, `find_corners` and `merge_tiles`, by the user's `less`.
pub fn by_comparison(tuning: &Tuning, comparison: &Comparison, value_size: u32) -> Variant {
    on_levels(tuning, "merge_sort/merge_sort", comparison, (value_size, 4))
}

/// A file that merges by levels.wgsl. Values of up to `most_travelling` bytes are held in registers.
pub(crate) fn on_levels(
    tuning: &Tuning,
    path: &str,
    comparison: &Comparison,
    (value_size, most_travelling): (u32, u32),
) -> Variant {
    let (hooks, staged) = comparison.hooks(LARGEST_HELD_KEY);
    let hooks = (hooks.with_all(payload(value_size, most_travelling)))
        .with_flag("KEEPS_SOURCES", value_size != 0)
        .with_flag("IS_SEGMENTED", false)
        .with_flag("ENDS_EARLY", false);
    let shape = fitted(tuning, (tuning.get(&ITEMS), RESIDENT_BYTES), staged.words(), false);
    Variant::new(path, hooks, shape)
}

/// [`by_comparison`] for numbers. Segments have only the first two.
pub fn of_numbers(tuning: &Tuning, sorting: Sorting) -> Variant {
    // A lone tile's long runs would take twice as long to compile with their rounds unrolled, for no gain.
    let is_rolled = !sorting.is_segmented && !tuning.has_slow_compiler;
    let unrolling = if is_rolled { Unrolling::Needed } else { Unrolling::All };
    let own = payload(sorting.value_size, 4).with_unrolling(unrolling);
    on_tiles(tuning, ("merge_sort/merge_sort", own), sorting)
}

/// A file that sorts tiles of numbers by tile.wgsl.
pub(crate) fn on_tiles(tuning: &Tuning, (path, own): (&str, Program), sorting: Sorting) -> Variant {
    let Sorting { key, is_segmented, .. } = sorting;
    let hooks = (Comparison::Numbers(key).hooks(LARGEST_HELD_KEY).0.with_all(own))
        .with_flag("KEEPS_SOURCES", true)
        .with_flag("IS_SEGMENTED", is_segmented)
        .with_flag("ENDS_EARLY", is_segmented && !tuning.has_slow_compiler);
    // Tests with few threads want short tiles.
    let least = if threads(tuning) < 128 {
        0
    } else {
        LEAST_LONG_SEGMENT_BYTES / key.size / threads(tuning)
    };
    let most = match is_segmented {
        true => (tuning.get(&ITEMS).max(least | 1), RESIDENT_BYTES),
        false => (tuning.get(&ONE_TILE_ITEMS), u32::MAX),
    };
    Variant::new(path, hooks, fitted(tuning, most, key.size.div_ceil(4), is_segmented))
}

/// The largest tile of keys of so many `words` within so many items a thread and so many bytes.
fn fitted(tuning: &Tuning, (items, bytes): (u32, u32), words: u32, is_segmented: bool) -> Shape {
    // Segments also keep the length of the longest.
    let room = bytes.min(tuning.workgroup_bytes).saturating_sub(32 * u32::from(is_segmented)) / 4;
    let fitting = |threads: u32| (room / threads).saturating_sub(is_segmented.into()) / words;
    let mut threads = threads(tuning);
    while threads > 16 && fitting(threads) < 3 {
        threads /= 2;
    }
    let items = items.min((fitting(threads).max(3) - 1) | 1);
    Shape::carrying(tuning, threads, items, words).without_subgroups()
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for ((name, comparison), value_size) in Comparison::surveyed(survey).iter().zip([0, 4, 6, 0]) {
        let name = format!("merge_sort, {name} with {value_size} bytes");
        survey.add(name, by_comparison(survey.tuning, comparison, value_size));
    }
    for (at, (key, value_size)) in surveyed().into_iter().enumerate().skip(1) {
        let is_segmented = at % 3 == 2;
        let name = if is_segmented { "short segments" } else { "one tile" };
        let name = format!("{name}, {} with {value_size} bytes", key.name);
        survey.add(name, of_numbers(survey.tuning, Sorting { key, value_size, is_segmented }));
    }
}
