//! Scan. Its knobs are the [engine's](crate::engine).

use lanework_shaders::authoring::Tuning;

use crate::engine::{Carry, Fold, Source, emitting};
use crate::{Survey, Variant};

/// Entry points `total_spans` and `emit_spans`, or `single_pass` with those in its `two_passes`.
pub fn variant(tuning: &Tuning, fold: &Fold, source: Source) -> Variant {
    let fold = fold.unsegmented();
    let hooks = fold.program(None).with_constant("PER_QUAD", 0);
    let variant = emitting(tuning, ("scan/scan", hooks), fold.demand(Carry::of), source);
    fold.reading(tuning, Variant { relayed_words: fold.relayed_words(), ..variant }, 4)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for source in [Source::Separate, Source::InPlace] {
        survey.add_each(&format!("scan, {source:?}"), |tuning, fold| variant(tuning, fold, source));
    }
}
