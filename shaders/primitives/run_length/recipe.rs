//! Run-length encoding. The heads of a tile are staged as a scan's items are, so its knobs are the
//! [engine's](crate::engine).

use lanework_shaders::Program;
use lanework_shaders::authoring::{ElementType, Tuning};

use crate::compact::{Selection, selecting};
use crate::engine::{ROUNDS, SCAN_ITEMS};
use crate::variant::{items_of_size, threads};
use crate::{Shape, Survey, Variant};

/// Entry points `total_spans`, `emit_spans` and maybe `single_pass`.
pub fn variant(tuning: &Tuning, item: &ElementType) -> Variant {
    let items = items_of_size(tuning.get(&SCAN_ITEMS).min(16), item.size());
    let mut shape = Shape::carrying(tuning, threads(tuning), items, 2);
    shape.rounds = tuning.get(&ROUNDS);
    let own = ("run_length/run_length", Program::default());
    selecting(tuning, own, shape, item, &Selection::Distinct)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add_each("run_length", |tuning, fold| variant(tuning, &fold.item));
}
