//! Scan and reduce by key. Their entry points and knobs are those of [scan](crate::scan).

use lanework_shaders::authoring::{ElementType, ScalarType, Tuning};

use crate::engine::{Carry, Fold, Source, Staged};
use crate::{Survey, Variant};

/// A scan that starts afresh wherever the key changes.
pub fn scan(tuning: &Tuning, key: &ElementType, fold: &Fold, source: Source) -> Variant {
    let staged = Staged { fold, key: Some(key), carry: Carry::Segmented, source };
    staged.variant(tuning, "by_key/scan_by_key")
}

/// The total of each run of equal keys.
pub fn reduce(tuning: &Tuning, key: &ElementType, fold: &Fold) -> Variant {
    let staged = Staged { fold, key: Some(key), carry: Carry::Segmented, source: Source::Separate };
    staged.variant(tuning, "by_key/reduce_by_key")
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    let key = &ElementType::of(ScalarType::U32);
    survey.add_each("reduce_by_key", |tuning, fold| reduce(tuning, key, fold));
    for source in [Source::Separate, Source::InPlace] {
        let name = format!("scan_by_key, {source:?}");
        survey.add_each(&name, |tuning, fold| scan(tuning, key, fold, source));
    }
}
