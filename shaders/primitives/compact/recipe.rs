//! Compaction and partition. Their other knobs are the [engine's](crate::engine).

use lanework_shaders::authoring::DeviceClass::Nvidia;
use lanework_shaders::authoring::{ElementType, Knob, ScalarType, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::engine::{Carry, Demand, ENGINE_THREADS, Flagging, Source, emitting};
use crate::table::Others;
use crate::users::with_users;
use crate::variant::held_size;
use crate::{Survey, Variant};

/// [`ENGINE_THREADS`] for a partition, whose tile is stored in two pieces, and for two passes over words of flags.
pub const PARTITION_THREADS: Knob =
    Knob::new("partition_threads", 128, |n| n.is_power_of_two() && (32..=256).contains(&n))
        .on(Nvidia, 256);

/// How compaction decides what to keep; see selection.wgsl.
#[derive(Clone, Debug)]
pub enum Selection {
    /// By the user's expression, or their `keep`.
    Predicate(Fragment),
    /// By a flag for each item.
    Flags(Flagging),
    /// The first of each run of equal items.
    Distinct,
}

/// What a compaction writes for each item that it keeps.
#[derive(Clone, Debug)]
pub enum Written {
    /// The item.
    Item,
    /// Its index.
    Index,
    /// A value of this type, by the user's expression or their `map`.
    Mapped(ElementType, Fragment),
}

impl Selection {
    /// The kind of its flags.
    pub fn flagging(&self) -> Option<Flagging> {
        if let Self::Flags(flagging) = self { Some(*flagging) } else { None }
    }
}

impl Written {
    /// Its type.
    pub fn result(&self, item: &ElementType) -> ElementType {
        match self {
            Self::Item => item.clone(),
            Self::Index => ElementType::of(ScalarType::U32),
            Self::Mapped(result, _) => result.clone(),
        }
    }
}

/// Entry points `total_spans` and `emit_spans`, or `single_pass` with those in its `two_passes`.
pub fn variant(
    tuning: &Tuning,
    item: &ElementType,
    selection: &Selection,
    written: &Written,
) -> Variant {
    let (hooks, result) = (selecting(item, selection, written), written.result(item));
    let demand = Demand { staged: held_size(&result), ..demand(item) };
    let mut own = tuning.clone();
    if selection.flagging() == Some(Flagging::Words) && !demand.suits_a_single_pass(tuning) {
        own.set(&ENGINE_THREADS, tuning.get(&PARTITION_THREADS));
    }
    let variant = emitting(&own, ("compact/compact", hooks), demand, Source::Separate);
    let keep = if let Selection::Predicate(keep) = selection { Some(keep) } else { None };
    let map = if let Written::Mapped(_, map) = written { Some(map) } else { None };
    let (bindings, sources) =
        (3 + u32::from(keep.is_none()), Vec::from_iter(keep.into_iter().chain(map)));
    // Flags and indices need nothing of the items.
    if sources.is_empty() {
        return variant;
    }
    variant.reading(tuning, item, Others { bindings, sources, result: Some(&result) })
}

/// Entry points `total_spans` and `split_spans`, for an input of one chunk.
pub fn partition(tuning: &Tuning, item: &ElementType, selection: &Selection) -> Variant {
    let (demand, hooks) = (demand(item), selecting(item, selection, &Written::Item));
    let shape =
        demand.shape(tuning.clone().set(&ENGINE_THREADS, tuning.get(&PARTITION_THREADS)), false);
    Variant::new("compact/partition", hooks.with_all(demand.carry.hooks(tuning, shape)), shape)
}

/// How many pieces an output of this size is stored in. If several, `output` is bound as words.
pub fn pieces(size: u32) -> u32 {
    if size % 8 == 4 { size / 4 } else { 1 }
}

fn demand(item: &ElementType) -> Demand {
    let size = held_size(item);
    Demand { carry: Carry::of_counts(1), loaded: size, held: size, staged: size }
}

/// The hooks of selection.wgsl and compact.wgsl, with the user's module.
fn selecting(item: &ElementType, selection: &Selection, written: &Written) -> Program {
    let keep = match selection {
        Selection::Predicate(keep) => {
            Some(keep.or_function("fn keep(item: item::Type, index: u32) -> bool"))
        }
        _ => None,
    };
    let (result, flag_bits) = (written.result(item), selection.flagging().map(Flagging::bits));
    let hooks = (Program::default().with_element("item", item).with_element("result", &result))
        .with_constant("PIECES", if result.is_stored() { pieces(result.size()) } else { 1 })
        .with_flag("BY_PREDICATE", keep.is_some())
        .with_flag("BY_FLAGS", flag_bits == Some(32))
        .with_flag("BY_BYTES", flag_bits == Some(8))
        .with_flag("BY_MASK", flag_bits == Some(1))
        .with_flag("BY_NEIGHBOUR", matches!(selection, Selection::Distinct))
        .with_flag("WRITES_INDICES", matches!(written, Written::Index))
        .with_flag("HAS_MAP", matches!(written, Written::Mapped(..)));
    let Written::Mapped(result, map) = written else {
        return with_users(hooks, keep, [item], "import item::Type as Item;");
    };
    let map = map.or_function("fn map(item: item::Type, index: u32) -> result::Type");
    let prelude = "import item::Type as Item; import result::Type as Operand;";
    with_users(hooks, keep.into_iter().chain([map]), [item, result], prelude)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for (name, selection, written) in [
        ("compact by predicate", Selection::Predicate("index % 2u == 0u".into()), Written::Item),
        ("compact by flags", Selection::Flags(Flagging::Words), Written::Item),
        ("compact by mask to indices", Selection::Flags(Flagging::Mask), Written::Index),
        ("compact distinct", Selection::Distinct, Written::Item),
    ] {
        survey.add_each(name, |tuning, fold| variant(tuning, &fold.item, &selection, &written));
    }
    let odd = ElementType::opaque(12).expect("three words are an element");
    survey.add(
        "compact by flags, 12 bytes",
        variant(survey.tuning, &odd, &Selection::Flags(Flagging::Words), &Written::Item),
    );
    let mapped = Written::Mapped(ElementType::of(ScalarType::U64), "vec2(item[2], index)".into());
    survey.add(
        "compact by bytes, mapped",
        variant(survey.tuning, &odd, &Selection::Flags(Flagging::Bytes), &mapped),
    );
    survey.add_each("partition", |tuning, fold| {
        partition(tuning, &fold.item, &Selection::Flags(Flagging::Words))
    });
}
