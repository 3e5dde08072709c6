//! The best k keys, and the keys of given ranks.

use lanework_shaders::Program;
use lanework_shaders::authoring::DeviceClass::Cpu;
use lanework_shaders::authoring::{Knob, Tuning};

use crate::sort::{KeyType, Sorting, surveyed};
use crate::variant::threads;
use crate::{Shape, Survey, Variant, merge_sort};

/// Keys that a thread holds at a time.
pub const ITEMS: Knob = Knob::new("select_items", 15, |n| (1..=31).contains(&n))
    .on(Cpu, 3)
    .at_most_for_slow_compiler(5);
/// The tiles in a block. One workgroup selects from a segment that is no longer.
pub const BLOCK_TILES: Knob =
    Knob::new("select_block_tiles", 4, |n| (1..=64).contains(&n)).on(Cpu, 32);
/// The runs of four keys that a thread loads to find the best of each group.
pub const GROUP_ROUNDS: Knob =
    Knob::new("group_rounds", 4, |n| (1..=8).contains(&n)).on(Cpu, 1).at_most_for_slow_compiler(2);
pub(crate) const KNOBS: [Knob; 3] = [ITEMS, BLOCK_TILES, GROUP_ROUNDS];

/// The keys in a group of groups.wgsl.
pub const GROUP: u32 = 32;
/// The words in the histogram of one byte.
pub const DIGITS: u32 = 256;

/// What is selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The first k keys in sorted order, with their indices.
    First,
    /// The keys of given ranks.
    Ranks,
}

/// The programs of a selection.
#[derive(Clone, Debug)]
pub struct Selection {
    /// Entry points `pad_places`, `select_alone`, `count_byte` and `write_blocks`. For the first k, also
    /// `tally_blocks`, `best_of_groups`, `gather_groups` and `locate_winners`.
    pub long: Variant,
    /// Entry point `select_in_batches`.
    pub short: Variant,
    /// The fewest keys in a block.
    pub block: u32,
    /// The keys that a workgroup of `best_of_groups` takes.
    pub group_tile: u32,
}

/// Those for one type of key.
pub fn selection(tuning: &Tuning, key: KeyType, wanted: Wanted) -> Selection {
    let places = Program::default().with_flag("TAKES_RANKS", wanted == Wanted::Ranks);
    let mut shape = Shape::carrying(tuning, threads(tuning), tuning.get(&ITEMS), 1);
    shape.rounds = tuning.get(&GROUP_ROUNDS);
    let hooks = key.hooks().with_all(places.clone()).with_constant("GROUP", GROUP);
    let sorting = Sorting { key, value_size: 0, is_segmented: true };
    Selection {
        long: Variant::new("top_k/select", hooks, shape),
        short: merge_sort::on_tiles(tuning, ("top_k/short_segments", places), sorting),
        block: shape.tile() * tuning.get(&BLOCK_TILES),
        group_tile: shape.threads() * shape.rounds * 4,
    }
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    let keys = surveyed().map(|(key, _)| key);
    let [first, ranks] = [("top_k", Wanted::First), ("kth_value", Wanted::Ranks)];
    for (key, (name, wanted)) in [(keys[2], first), (keys[4], first), (keys[5], ranks)] {
        let Selection { long, short, .. } = selection(survey.tuning, key, wanted);
        survey.add(format!("{name}, {}", key.name), long);
        survey.add(format!("short {name}, {}", key.name), short);
    }
}
