//! Scan and reduce by segment. Their entry points and knobs are those of [scan](crate::scan).

use lanework_shaders::Program;
use lanework_shaders::authoring::Tuning;

use crate::engine::{Carry, Fold, Source, Staged};
use crate::{Shape, Survey, Variant};

/// Entry point `mark_segments`, which comes before either.
pub fn marker(tuning: &Tuning) -> Variant {
    Variant::new("segmented/mark_segments", Program::default(), Shape::plain(tuning, 1))
}

/// A scan of each segment.
pub fn scan(tuning: &Tuning, fold: &Fold, source: Source) -> Variant {
    let staged = Staged { fold, key: None, carry: Carry::Segmented, source };
    staged.variant(tuning, "segmented/segmented_scan")
}

/// The total of each segment.
pub fn reduce(tuning: &Tuning, fold: &Fold) -> Variant {
    let staged = Staged { fold, key: None, carry: Carry::Segmented, source: Source::Separate };
    staged.variant(tuning, "segmented/segmented_reduce")
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add("mark_segments", marker(survey.tuning));
    survey.add_each("segmented_reduce", reduce);
    for source in [Source::Separate, Source::InPlace] {
        let name = format!("segmented_scan, {source:?}");
        survey.add_each(&name, |tuning, fold| scan(tuning, fold, source));
    }
}
