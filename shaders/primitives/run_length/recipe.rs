//! Run-length encoding. Its knobs are the [engine's](crate::engine).

use lanework_shaders::authoring::{ElementType, Tuning};

use crate::engine::{Carry, Demand, Reach, Source, emitting};
use crate::users::with_users;
use crate::variant::held_size;
use crate::{Survey, Variant};

/// Entry points `total_spans` and `emit_spans`, or `single_pass` with those in its `two_passes`.
pub fn variant(tuning: &Tuning, key: &ElementType, reach: Reach) -> Variant {
    let hooks = with_users(reach.hooks().with_element("key", key), None, [key], "");
    let size = held_size(key);
    let demand = Demand { carry: Carry::of_counts(2), loaded: size, held: size, staged: size + 4 };
    emitting(tuning, ("run_length/run_length", hooks), demand, Source::Separate)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add_each("run_length", |tuning, fold| variant(tuning, &fold.item, Reach::Whole));
    survey.add_first("run_length, in chunks", |tuning, fold| {
        variant(tuning, &fold.item, Reach::Chunk)
    });
}
