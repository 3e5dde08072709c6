//! Putting the keys of a sort by several in the order that the less significant ones have left.

use lanework_shaders::authoring::Tuning;

use crate::sort::opaque_keys;
use crate::variant::items_of_size;
use crate::{Shape, Survey, Variant, moves};

/// Entry point `gather_keys`, for keys of 1 or 2 bytes, or of whole words.
pub fn gatherer(tuning: &Tuning, size: u32) -> Variant {
    let shape = Shape::plain(tuning, items_of_size(tuning.get(&moves::ITEMS), size));
    Variant::new("sort_by/gather_keys", opaque_keys(size), shape)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for size in [2, 12] {
        survey.add(format!("sort_by, gather_keys, {size} bytes"), gatherer(survey.tuning, size));
    }
}
