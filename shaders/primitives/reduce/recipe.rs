//! Reduce.

use lanework_shaders::authoring::{DeviceClass, Knob, ScalarType, Tuning};

use crate::engine::{Carry, Fold, Operators, per_quad};
use crate::variant::{items_of_size, threads};
use crate::{Survey, Variant};

/// Items of 4 bytes that a thread loads at a time.
pub const ITEMS: Knob = Knob::new("reduce_items", 16, |n| (1..=16).contains(&n))
    .on(DeviceClass::Cpu, 4)
    .at_most_for_slow_compiler(8);
/// The most workgroups that total the input. All should be resident at once, whatever registers the operator takes.
pub const SPANS: Knob =
    Knob::new("reduce_spans", 1024, |n| (1..=4096).contains(&n)).on(DeviceClass::Nvidia, 528);
/// The same for a narrow tally that does not commute. A workgroup then stops loading to join each block,
/// so it takes more of them to keep memory busy.
pub const ORDERED_SPANS: Knob =
    Knob::new("reduce_ordered_spans", 1024, |n| (1..=4096).contains(&n));
/// A wider tally's registers leave no room for more workgroups.
const NARROW_WORDS: u32 = 8;

/// Entry points `total_spans` and `finish_reduce`.
pub fn variant(tuning: &Tuning, fold: &Fold) -> Variant {
    let fold = &fold.unsegmented();
    let (tally, commutes) = (fold.tally(), fold.commutes());
    let per_quad = match (fold.item.size(), tally.size()) {
        (_, 17..) => 0,
        (4, _) if fold.item.is_stored() => 4,
        _ => per_quad(&fold.item, fold.sources()),
    };
    let items = items_of_size(tuning.get(&ITEMS), fold.item.size().max(tally.size() / 4));
    let loads = if per_quad == 0 { items } else { items.div_ceil(4) };
    let carry = Carry::of(fold);
    // Threads that keep the order load runs, and an odd number keeps those in different banks.
    let loads = match carry.wide_run(tuning, fold.item.size().max(tally.size()) / 2) {
        _ if ranks_halves(fold) => loads + loads / 2,
        _ if commutes => loads,
        Some(items) => items,
        None => (loads - 1) | 1,
    };
    let mut shape = carry.fitted(tuning, (threads(tuning), loads * per_quad.max(1)), 0);
    let spans = if !commutes && carry.words <= NARROW_WORDS { ORDERED_SPANS } else { SPANS };
    shape.spans = shape.spans.min(tuning.get(&spans));
    let hooks = (fold.program(None).with_all(carry.hooks(tuning, shape)))
        .with_constant("PER_QUAD", per_quad);
    let variant = Variant::new("reduce/reduce", hooks, shape);
    let relayed_words = fold.relayed_words();
    fold.reading(tuning, Variant { has_quads: per_quad != 0, relayed_words, ..variant }, 3)
}

/// Whether it seeks the least or greatest `f16`. Ranking a quad of those takes so long that memory idles,
/// unless more loads are in flight.
fn ranks_halves(fold: &Fold) -> bool {
    let Operators::One(None, operation) = &fold.operators else { return false };
    // Of the built-in operators on halves, all the others are widened.
    let is_ranked = operation.source().is_none() && operation.survives_storing();
    is_ranked && fold.item.scalar() == Some(ScalarType::F16)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add_each("reduce", variant);
}
