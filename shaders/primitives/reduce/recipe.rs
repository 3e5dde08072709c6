//! Reduce.

use lanework_shaders::authoring::{DeviceClass, Knob, Tuning};

use crate::engine::{Carry, Fold, Source, Staged, Totals, fitted, totalling};
use crate::variant::{items_of_size, threads};
use crate::{Survey, Variant};

/// Items of 4 bytes that a thread loads at a time.
pub const ITEMS: Knob = Knob::new("reduce_items", 16, |n| (1..=16).contains(&n))
    .on(DeviceClass::Cpu, 4)
    .at_most_for_slow_compiler(8);
/// A reduction is fastest when all of its workgroups are resident at once.
const MOST_SPANS: u32 = 1024;

/// Entry points `total_spans` and `finish_reduce`.
pub fn variant(tuning: &Tuning, fold: &Fold) -> Variant {
    let fold = &fold.unsegmented();
    let tally = fold.operation.tally();
    let has_quads = fold.item.size() == 4 && tally.size() <= 16;
    let totals = Totals::of(tuning, fold, Carry::Plain, has_quads);
    let mut shape = if matches!(totals, Totals::ByTiles | Totals::InTurn) {
        let staged = Staged { fold, key: None, carry: Carry::Plain, source: Source::Separate };
        staged.shape(tuning, totals, false)
    } else {
        let items = items_of_size(tuning.get(&ITEMS), fold.item.size().max(tally.size() / 4));
        let items = if has_quads { items.next_multiple_of(4) } else { items };
        fitted(tuning, (threads(tuning), items), (tally.words(), tally.size()), 0)
    };
    shape.spans = shape.spans.min(MOST_SPANS);
    let hooks = fold.program(None).with_all(totalling(shape, totals, has_quads));
    let variant = Variant::new("reduce/reduce", hooks, shape);
    Variant { has_quads, relayed_words: fold.relayed_words(), ..variant }
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add_each("reduce", variant);
}
