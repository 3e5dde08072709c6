//! Searches of sorted keys.

use lanework_shaders::authoring::DeviceClass::Cpu;
use lanework_shaders::authoring::{ElementType, Knob, ScalarType, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::merge_sort::Comparison;
use crate::sort::surveyed;
use crate::table::Others;
use crate::users::with_users;
use crate::variant::items_of_size;
use crate::{Shape, Survey, Variant};

/// Needles of 4 bytes that a thread looks for at a time.
pub const ITEMS: Knob =
    Knob::new("search_items", 4, |n| (1..=16).contains(&n)).on(Cpu, 2).at_most_for_slow_compiler(2);
/// The bytes of keys that one sample stands for.
pub const SAMPLE_BYTES: Knob =
    Knob::new("search_sample_bytes", 256, |n| n.is_power_of_two() && n <= 4096);
/// Keys of no more bytes stay in the cache, and are not sampled.
pub const CACHED_BYTES: Knob = Knob::new("search_cached_bytes", 8 << 20, |_| true);
/// Fewer needles are not worth a dispatch for corners.
pub const MANY_NEEDLES: Knob = Knob::new("search_many_needles", 1 << 18, |_| true);
pub(crate) const KNOBS: [Knob; 4] = [ITEMS, SAMPLE_BYTES, CACHED_BYTES, MANY_NEEDLES];

/// The keys of `key_size` bytes that one sample stands for.
pub fn stride(tuning: &Tuning, key_size: u32) -> u32 {
    1 << (tuning.get(&SAMPLE_BYTES) / key_size).max(8).ilog2()
}

/// Entry points `take_samples`, `find_corners`, `search` and `search_segments`.
pub fn variant(tuning: &Tuning, comparison: &Comparison) -> Variant {
    let size = comparison.key_size();
    let hooks = (comparison.hooks(u32::MAX).0.with_flag("KEEPS_SOURCES", true))
        .with_constant("STRIDE", stride(tuning, size));
    Variant::new("search/search", hooks, shape(tuning, size))
}

/// Entry point `find_offsets`, by the user's `map`: an expression, or declarations that have it.
pub fn cell_offsets(tuning: &Tuning, item: &ElementType, map: &Fragment) -> Variant {
    let map = map.or_function("fn map(item: item::Type, index: u32) -> u32");
    let hooks = Program::default().with_element("item", item);
    let hooks = with_users(hooks, [map.clone()], [item], "import item::Type as Item;");
    let others = Others { bindings: 1, sources: vec![&map], result: None };
    Variant::new("search/cell_offsets", hooks, shape(tuning, item.size()))
        .reading(tuning, item, others)
}

fn shape(tuning: &Tuning, size: u32) -> Shape {
    Shape::plain(tuning, items_of_size(tuning.get(&ITEMS), size / 2))
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    let numbers = [0, 4, 5].map(|at| surveyed()[at].0);
    let numbers = numbers.map(|key| (key.name.to_owned(), Comparison::Numbers(key)));
    for (name, comparison) in numbers.into_iter().chain(Comparison::surveyed(survey).pop()) {
        survey.add(format!("search, {name}"), variant(survey.tuning, &comparison));
    }
    let item = ElementType::of(ScalarType::U64);
    survey.add("segment_offsets", cell_offsets(survey.tuning, &item, &"item.y".into()));
}
