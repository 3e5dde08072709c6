//! Transform and adjacent difference. Their knob is that of [`moves`].

use lanework_shaders::authoring::{ElementType, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::engine::Source;
use crate::table::Others;
use crate::users::with_users;
use crate::variant::items_of_size;
use crate::{Shape, Survey, Variant, moves};

/// Entry point `transform`, by the user's `map`: an expression, or declarations that have it. In place, the two
/// types have one size.
pub fn variant(
    tuning: &Tuning,
    types: [&ElementType; 2],
    map: &Fragment,
    source: Source,
) -> Variant {
    let map = map.or_function("fn map(item: item::Type, index: u32) -> result::Type");
    let hooks = Program::default().with_flag("IN_PLACE", source == Source::InPlace);
    linked(tuning, hooks.with_flag("LOOKS_BACK", false), types, map)
}

/// The same by the user's `difference`.
pub fn adjacent(tuning: &Tuning, item: &ElementType, difference: &Fragment) -> Variant {
    let signature =
        "fn difference(item: item::Type, previous: item::Type, index: u32) -> item::Type";
    let hooks = Program::default().with_flag("IN_PLACE", false).with_flag("LOOKS_BACK", true);
    linked(tuning, hooks, [item, item], difference.or_function(signature))
}

fn linked(
    tuning: &Tuning,
    hooks: Program,
    [item, result]: [&ElementType; 2],
    source: Fragment,
) -> Variant {
    let hooks = hooks.with_element("item", item).with_element("result", result);
    let prelude = "import item::Type as Item; import result::Type as Operand;";
    let items = items_of_size(tuning.get(&moves::ITEMS), item.size().max(result.size()));
    let hooks = with_users(hooks, [source.clone()], [item, result], prelude);
    let others = Others { bindings: 0, sources: vec![&source], result: Some(result) };
    Variant::new("transform/transform", hooks, Shape::plain(tuning, items))
        .reading(tuning, item, others)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for source in [Source::Separate, Source::InPlace] {
        survey.add_each(&format!("transform, {source:?}"), |tuning, fold| {
            variant(tuning, [&fold.item; 2], &"item".into(), source)
        });
    }
    survey.add_each("adjacent_difference", |tuning, fold| {
        adjacent(tuning, &fold.item, &"previous".into())
    });
}
