//! Scan and reduce by key. Their entry points and knobs are those of [scan](crate::scan).

use lanework_shaders::authoring::{ElementType, ScalarType, Tuning};

use crate::engine::{Carry, Demand, Fold, Reach, Source, emitting};
use crate::variant::held_size;
use crate::{Survey, Variant};

/// A scan that starts afresh wherever the key changes.
pub fn scan(
    tuning: &Tuning,
    key: &ElementType,
    fold: &Fold,
    (source, reach): (Source, Reach),
) -> Variant {
    let hooks = fold.program(Some(key)).with_all(reach.hooks());
    fold.reading(
        tuning,
        emitting(tuning, ("by_key/scan_by_key", hooks), demand(key, fold), source),
        4,
    )
}

/// The total of each run of equal keys.
pub fn reduce(tuning: &Tuning, key: &ElementType, fold: &Fold, reach: Reach) -> Variant {
    let mut demand = demand(key, fold);
    // Keys are held too, but runs that are shortened in full for them measured slower.
    demand.held += key.size() / 4;
    demand.staged += held_size(key);
    let hooks = fold.program(Some(key)).with_all(reach.hooks());
    fold.reading(
        tuning,
        emitting(tuning, ("by_key/reduce_by_key", hooks), demand, Source::Separate),
        5,
    )
}

fn demand(key: &ElementType, fold: &Fold) -> Demand {
    let values = fold.demand(Carry::of_segments);
    Demand { loaded: values.loaded + key.size(), ..values }
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    let key = &ElementType::of(ScalarType::U32);
    survey.add_each("reduce_by_key", |tuning, fold| reduce(tuning, key, fold, Reach::Whole));
    survey.add_first("reduce_by_key, in chunks", |tuning, fold| {
        reduce(tuning, key, fold, Reach::Chunk)
    });
    for source in [Source::Separate, Source::InPlace] {
        let name = format!("scan_by_key, {source:?}");
        survey.add_each(&name, |tuning, fold| scan(tuning, key, fold, (source, Reach::Whole)));
    }
    let in_chunks = (Source::InPlace, Reach::Chunk);
    survey.add_first("scan_by_key, in chunks", |tuning, fold| scan(tuning, key, fold, in_chunks));
}
