//! Merge. Its knobs are those of [merge sort](crate::merge_sort).

use lanework_shaders::authoring::Tuning;

use crate::merge_sort::{Comparison, on_levels};
use crate::sort::surveyed;
use crate::{Survey, Variant};

/// Entry points `add_lengths`, `find_corners` and `merge_tiles`. Values are whole words.
pub fn variant(tuning: &Tuning, comparison: &Comparison, value_size: u32) -> Variant {
    on_levels(tuning, "merge/merge", comparison, (value_size, 8))
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    let numbers = surveyed().map(|(key, _)| (key.name.to_owned(), Comparison::Numbers(key)));
    let compared = Comparison::surveyed(survey).into_iter().skip(2);
    let all = [0, 4, 5].map(|at| numbers[at].clone()).into_iter().chain(compared);
    for ((name, comparison), value_size) in all.zip([0, 4, 12, 8, 0]) {
        let name = format!("merge, {name} with {value_size} bytes");
        survey.add(name, variant(survey.tuning, &comparison, value_size));
    }
}
