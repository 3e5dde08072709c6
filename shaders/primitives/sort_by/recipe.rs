//! The keys of a sort by maps and columns.

use lanework_shaders::authoring::{ElementType, ScalarType, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::sort::opaque_keys;
use crate::users::with_users;
use crate::variant::items_of_size;
use crate::{Shape, Survey, Variant, moves};

/// Entry point `make_keys`, by the user's `map`: an expression, or declarations that have it.
pub fn maker(tuning: &Tuning, item: &ElementType, map: &Fragment, key: &ElementType) -> Variant {
    let hooks = Program::default().with_element("item", item).with_element("key", key);
    let map = map.or_function("fn map(item: item::Type, index: u32) -> key::Type");
    let prelude = "import item::Type as Item; import key::Type as Operand;";
    let hooks = with_users(hooks, [map], [item], prelude);
    Variant::new("sort_by/make_keys", hooks, shape(tuning, item.size()))
}

/// Entry point `gather_keys`, for keys of 1 or 2 bytes, or of whole words.
pub fn gatherer(tuning: &Tuning, size: u32) -> Variant {
    Variant::new("sort_by/gather_keys", opaque_keys(size), shape(tuning, size))
}

fn shape(tuning: &Tuning, size: u32) -> Shape {
    Shape::plain(tuning, items_of_size(tuning.get(&moves::ITEMS), size))
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    let (item, key) = (ElementType::of(ScalarType::U64), ElementType::of(ScalarType::F32));
    survey.add("sort_by", maker(survey.tuning, &item, &"f32(item.x + index)".into(), &key));
    for size in [2, 12] {
        survey.add(format!("gather_keys, {size} bytes"), gatherer(survey.tuning, size));
    }
}
