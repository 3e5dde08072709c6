//! Scan. Its knobs are the [engine's](crate::engine).

use lanework_shaders::authoring::Tuning;

use crate::engine::{Carry, Fold, Source, Staged};
use crate::{Survey, Variant};

/// Entry points `total_spans`, `emit_spans` and maybe `single_pass`.
pub fn variant(tuning: &Tuning, fold: &Fold, source: Source) -> Variant {
    let staged = Staged { fold: &fold.unsegmented(), key: None, carry: Carry::Plain, source };
    Variant { relayed_words: fold.relayed_words(), ..staged.variant(tuning, "scan/scan") }
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for source in [Source::Separate, Source::InPlace] {
        survey.add_each(&format!("scan, {source:?}"), |tuning, fold| variant(tuning, fold, source));
    }
}
