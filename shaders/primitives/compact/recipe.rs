//! Compaction.

use lanework_shaders::authoring::{DeviceClass, ElementType, Knob, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::engine::{LOOK_AHEAD_BYTES, Totals, emitting, spans, totalling};
use crate::users::with_users;
use crate::variant::{items_of_size, threads};
use crate::{Shape, Survey, Variant};

/// Items of 4 bytes that a thread judges at a time.
pub const ITEMS: Knob = Knob::new("compact_items", 16, |n| (1..=16).contains(&n))
    .on(DeviceClass::Cpu, 4)
    .at_most_for_slow_compiler(8);

/// How compaction decides what to keep; see selection.wgsl.
#[derive(Clone, Debug)]
pub enum Selection {
    /// By the user's expression, or their `keep`.
    Predicate(Fragment),
    /// By a word for each item.
    Flags,
    /// By a bit for each item.
    Mask,
    /// The first of each run of equal items.
    Distinct,
}

/// Entry points `total_spans`, `emit_spans` and maybe `single_pass`, which write the kept items or
/// their `indices`.
pub fn variant(
    tuning: &Tuning,
    item: &ElementType,
    selection: &Selection,
    indices: bool,
) -> Variant {
    let items = items_of_size(tuning.get(&ITEMS), item.size());
    let own = ("compact/compact", Program::default().with_flag("WRITES_INDICES", indices));
    selecting(tuning, own, Shape::carrying(tuning, threads(tuning), items, 1), item, selection)
}

/// The variant of a file that imports selection.wgsl.
pub(crate) fn selecting(
    tuning: &Tuning,
    (path, hooks): (&str, Program),
    mut shape: Shape,
    item: &ElementType,
    selection: &Selection,
) -> Variant {
    shape.spans = spans(tuning);
    // On subgroups, ranking takes ballots.
    if !tuning.has_whole_ballots {
        shape.workgroup = shape.workgroup.without_subgroups();
    }
    let keep = match selection {
        Selection::Predicate(keep) => {
            Some(keep.or_function("fn keep(item: item::Type, index: u32) -> bool"))
        }
        _ => None,
    };
    let hooks = (hooks.with_element("item", item))
        .with_flag("BY_PREDICATE", keep.is_some())
        .with_flag("BY_FLAGS", matches!(selection, Selection::Flags))
        .with_flag("BY_MASK", matches!(selection, Selection::Mask))
        .with_flag("BY_NEIGHBOUR", matches!(selection, Selection::Distinct))
        .with_all(totalling(shape, Totals::InAnyOrder, false));
    let hooks = with_users(hooks, keep, [item], "import item::Type as Item;");
    // A selection writes less than a scan, which leaves room in the cache to look further ahead.
    let look_ahead_bytes = tuning.get(&LOOK_AHEAD_BYTES) / 2 * 3;
    emitting(tuning, (path, hooks), shape, (item.size(), Some(look_ahead_bytes)))
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for (name, selection, indices) in [
        ("compact by predicate", Selection::Predicate("index % 2u == 0u".into()), false),
        ("compact by flags", Selection::Flags, false),
        ("compact by mask to indices", Selection::Mask, true),
        ("compact distinct", Selection::Distinct, false),
    ] {
        survey.add_each(name, |tuning, fold| variant(tuning, &fold.item, &selection, indices));
    }
}
