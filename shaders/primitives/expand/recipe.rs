//! Expansion of each item into many outputs.

use lanework_shaders::authoring::DeviceClass::Cpu;
use lanework_shaders::authoring::{ElementType, Knob, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::table::Others;
use crate::users::with_users;
use crate::variant::{items_of_size, threads};
use crate::{Shape, Survey, Variant};

/// Outputs of up to 8 bytes, or ends of items, that a thread takes.
pub const ITEMS: Knob =
    Knob::new("expand_items", 7, |n| n % 2 == 1 && n <= 13).on(Cpu, 3).at_most_for_slow_compiler(3);

/// Entry points `find_corners` and `expand_tiles`, by the user's `expand`: an expression, or declarations that
/// have it.
pub fn variant(tuning: &Tuning, [item, result]: [&ElementType; 2], expand: &Fragment) -> Variant {
    let signature = "fn expand(item: item::Type, index: u32, rank: u32) -> result::Type";
    let hooks = Program::default().with_element("item", item).with_element("result", result);
    let prelude = "import item::Type as Item; import result::Type as Operand;";
    let hooks = with_users(hooks, [expand.or_function(signature)], [item, result], prelude);
    let items = items_of_size(tuning.get(&ITEMS), item.size().max(result.size()) / 2) | 1;
    let mut shape = Shape::carrying(tuning, threads(tuning), items, 1);
    while shape.threads() > 16
        && (shape.tile() + shape.scan_cells() + 8) * 4 > tuning.workgroup_bytes
    {
        shape = Shape::carrying(tuning, shape.threads() / 2, items, 1);
    }
    let others = Others { bindings: 4, sources: vec![expand], result: Some(result) };
    Variant::new("expand/expand", hooks, shape).reading(tuning, item, others)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add_each("expand", |tuning, fold| variant(tuning, [&fold.item; 2], &"item".into()));
}
