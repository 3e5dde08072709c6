//! Radix sort.

use lanework_shaders::Program;
use lanework_shaders::authoring::DeviceClass::{Cpu, Nvidia};
use lanework_shaders::authoring::{ElementType, Knob, ScalarType, Tuning};

use crate::variant::threads;
use crate::{Shape, Survey, Variant, moves};

/// Keys that a thread sorts at a time.
pub const ITEMS: Knob =
    Knob::new("sort_items", 16, |n| (1..=16).contains(&n)).on(Cpu, 4).at_most_for_slow_compiler(8);
/// The same in a sort of many keys, or 0 to make no difference.
pub const LONG_ITEMS: Knob = Knob::new("long_sort_items", 24, |n| n % 2 == 0 && n <= 32)
    .on(Nvidia, 32)
    .on(Cpu, 0)
    .at_most_for_slow_compiler(0);
/// How many keys are many.
pub const LONG_KEYS: Knob = Knob::new("long_sort_keys", 1 << 21, |_| true);
pub(crate) const KNOBS: [Knob; 3] = [ITEMS, LONG_ITEMS, LONG_KEYS];

/// The values of one digit.
pub const DIGITS: u32 = 256;
/// The blocks that one workgroup counts.
pub const BLOCKS_PER_SPAN: u32 = 4;
/// A block has a count for each digit, which is a small overhead for this many bytes of keys.
const BLOCK_BYTES: u32 = 11 << 10;

/// Entry points `count_digits`, `scan_digits`, `move_keys` and `sort_one_tile`, for keys that each
/// have a value of `value_size` bytes.
pub fn variant(tuning: &Tuning, key: ScalarType, value_size: u32) -> Variant {
    sorting(tuning, (tuning.get(&ITEMS), 1), key, value_size)
}

/// The same without `sort_one_tile`, on the longer tiles that suit many keys, if there are any.
pub fn long_variant(tuning: &Tuning, key: ScalarType, value_size: u32) -> Option<Variant> {
    // Past what two workgroups can hold in registers, longer tiles are slower.
    let items = match (key.size(), value_size) {
        (4, 0) => tuning.get(&LONG_ITEMS),
        (4, _) => tuning.get(&LONG_ITEMS).min(22),
        _ => 0,
    };
    (items > tuning.get(&ITEMS)).then(|| sorting(tuning, (items, 2), key, value_size))
}

fn sorting(
    tuning: &Tuning,
    (items, parts): (u32, u32),
    key: ScalarType,
    value_size: u32,
) -> Variant {
    let bits = ElementType::of(if key.size() == 8 { ScalarType::U64 } else { ScalarType::U32 });
    let values = if value_size == 0 { Program::default() } else { moves::elements(value_size) };
    let hooks = (values.with_element("key", &bits))
        .with_constant("SIGN_BIT", u32::from(key.is_signed()) << 31)
        .with_constant("NEGATIVE_FLIP", if key.is_float() { u32::MAX } else { 0 })
        .with_constant("BLOCKS_PER_SPAN", BLOCKS_PER_SPAN)
        .with_constant("PARTS", parts)
        .with_flag("SORTS_ONE_TILE", parts == 1)
        .with_flag("HASTENS_WHOLE_TILES", !tuning.has_slow_compiler)
        .with_flag("HAS_VALUES", value_size != 0)
        .with_flag("VALUES_TRAVEL", value_size == 4);
    Variant::new("sort/sort", hooks, shape(tuning, key, items))
}

fn shape(tuning: &Tuning, key: ScalarType, items: u32) -> Shape {
    let mut shape = Shape::carrying(tuning, threads(tuning), items, 1);
    // The ranking's cells, 16 a thread, and two small variables.
    let bytes = |shape: &Shape| (shape.threads() * 16 + DIGITS + shape.scan_cells()) * 4 + 32;
    while shape.threads() > 16 && bytes(&shape) > tuning.workgroup_bytes {
        shape = Shape::carrying(tuning, shape.threads() / 2, items, 1);
    }
    // Tests with few threads want short blocks too.
    shape.rounds = match threads(tuning) {
        128.. => BLOCK_BYTES.div_ceil(shape.tile() * key.size()),
        _ => 2,
    };
    shape
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    use ScalarType::*;
    for (key, value_size) in [(U32, 0), (I32, 16), (F32, 4), (U64, 4), (I64, 3), (F64, 0)] {
        let name = format!("sort, {} with {value_size} bytes", key.name());
        survey.add(&name, variant(survey.tuning, key, value_size));
        if let Some(long) = long_variant(survey.tuning, key, value_size) {
            survey.add(format!("long {name}"), long);
        }
    }
}
