//! Compaction and partition. Their other knobs are the [engine's](crate::engine).

use lanework_shaders::authoring::DeviceClass::Nvidia;
use lanework_shaders::authoring::{ElementType, Knob, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::engine::{Carry, Demand, ENGINE_THREADS, Source, emitting};
use crate::users::with_users;
use crate::{Survey, Variant};

/// [`ENGINE_THREADS`] for a partition, whose tile is stored in two pieces.
pub const PARTITION_THREADS: Knob =
    Knob::new("partition_threads", 128, |n| n.is_power_of_two() && (32..=256).contains(&n))
        .on(Nvidia, 256);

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
    let staged = if indices { 4 } else { item.size() };
    let hooks = (selecting(item, selection).with_flag("WRITES_INDICES", indices))
        .with_constant("PIECES", pieces(staged));
    let demand = Demand { staged, ..demand(item) };
    emitting(tuning, ("compact/compact", hooks), demand, Source::Separate)
}

/// Entry points `total_spans` and `split_spans`, for an input of one chunk.
pub fn partition(tuning: &Tuning, item: &ElementType, selection: &Selection) -> Variant {
    let (demand, hooks) =
        (demand(item), selecting(item, selection).with_constant("PIECES", pieces(item.size())));
    let shape =
        demand.shape(tuning.clone().set(&ENGINE_THREADS, tuning.get(&PARTITION_THREADS)), false);
    Variant::new("compact/partition", hooks.with_all(demand.carry.hooks(tuning, shape)), shape)
}

/// How many pieces an output of this size is stored in. If several, `output` is bound as words.
pub fn pieces(size: u32) -> u32 {
    if size % 8 == 4 { size / 4 } else { 1 }
}

fn demand(item: &ElementType) -> Demand {
    let size = item.size();
    Demand { carry: Carry::of_counts(1), loaded: size, held: size, staged: size }
}

/// The hooks of selection.wgsl.
fn selecting(item: &ElementType, selection: &Selection) -> Program {
    let keep = match selection {
        Selection::Predicate(keep) => {
            Some(keep.or_function("fn keep(item: item::Type, index: u32) -> bool"))
        }
        _ => None,
    };
    let hooks = (Program::default().with_element("item", item))
        .with_flag("BY_PREDICATE", keep.is_some())
        .with_flag("BY_FLAGS", matches!(selection, Selection::Flags))
        .with_flag("BY_MASK", matches!(selection, Selection::Mask))
        .with_flag("BY_NEIGHBOUR", matches!(selection, Selection::Distinct));
    with_users(hooks, keep, [item], "import item::Type as Item;")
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
    let odd = ElementType::opaque(12).expect("three words are an element");
    survey
        .add("compact by flags, 12 bytes", variant(survey.tuning, &odd, &Selection::Flags, false));
    survey.add_each("partition", |tuning, fold| partition(tuning, &fold.item, &Selection::Flags));
}
