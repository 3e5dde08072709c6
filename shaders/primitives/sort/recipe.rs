//! Radix sort.

mod key_type;
pub mod sweep;

use lanework_shaders::Program;
use lanework_shaders::authoring::DeviceClass::{Cpu, Nvidia};
use lanework_shaders::authoring::{Knob, Tuning};

pub use key_type::KeyType;
pub(crate) use key_type::{opaque_keys, surveyed, words};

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

/// What is sorted.
#[derive(Clone, Copy, Debug)]
pub struct Sorting {
    /// The keys.
    pub key: KeyType,
    /// The bytes that move with each.
    pub value_size: u32,
    /// Whether each segment is sorted apart.
    pub is_segmented: bool,
}

/// Entry points `count_digits`, `scan_digits` and `move_keys`.
pub fn variant(tuning: &Tuning, sorting: Sorting) -> Variant {
    passes(tuning, (tuning.get(&ITEMS), 1), sorting)
}

/// The same on the longer tiles that suit many keys, if there are any.
pub fn long_variant(tuning: &Tuning, sorting: Sorting) -> Option<Variant> {
    // Past what two workgroups can hold in registers, longer tiles are slower.
    let items = match (sorting.key.size, sorting.value_size) {
        (4, 0) => tuning.get(&LONG_ITEMS),
        (4, _) => tuning.get(&LONG_ITEMS).min(22),
        _ => 0,
    };
    (items > tuning.get(&ITEMS)).then(|| passes(tuning, (items, 2), sorting))
}

/// Entry point `plan_segments`.
pub fn planner(tuning: &Tuning) -> Variant {
    Variant::new("sort/plan_segments", Program::default(), Shape::plain(tuning, 1))
}

/// What payload.wgsl needs. Values of up to `most_travelling` bytes are held in registers.
pub(crate) fn payload(value_size: u32, most_travelling: u32) -> Program {
    let values = if value_size == 0 { Program::default() } else { moves::elements(value_size) };
    let travels = value_size.is_multiple_of(4) && (4..=most_travelling).contains(&value_size);
    values.with_flag("HAS_VALUES", value_size != 0).with_flag("VALUES_TRAVEL", travels)
}

/// The words of workgroup memory that store.wgsl takes for each digit.
fn words_a_digit(are_keys_packed: bool) -> u32 {
    1 + u32::from(are_keys_packed)
}

fn passes(tuning: &Tuning, (items, parts): (u32, u32), sorting: Sorting) -> Variant {
    let shape = shape(tuning, sorting.key, items);
    let hooks = (sorting.key.hooks().with_all(payload(sorting.value_size, 4)))
        .with_constant("DIGIT_BITS", DIGITS.ilog2())
        .with_constant("BLOCKS_PER_SPAN", BLOCKS_PER_SPAN)
        .with_constant("PARTS", parts)
        .with_constant("CELLS", cells(&shape))
        .with_flag("IS_SEGMENTED", sorting.is_segmented)
        .with_flag("HASTENS_WHOLE_TILES", !tuning.has_slow_compiler);
    Variant::new("sort/passes", hooks, shape)
}

/// A word for each digit and team of rank.wgsl.
fn cells(shape: &Shape) -> u32 {
    shape.threads() / 16 * DIGITS
}

fn shape(tuning: &Tuning, key: KeyType, items: u32) -> Shape {
    let mut shape = Shape::carrying(tuning, threads(tuning), items, 1);
    let bytes = |shape: &Shape| {
        (cells(shape) + DIGITS * words_a_digit(key.size < 4) + shape.scan_cells()) * 4 + 32
    };
    while shape.threads() > 16 && bytes(&shape) > tuning.workgroup_bytes {
        shape = Shape::carrying(tuning, shape.threads() / 2, items, 1);
    }
    // Tests with few threads want short blocks too.
    shape.rounds = match threads(tuning) {
        128.. => BLOCK_BYTES.div_ceil(shape.tile() * key.size),
        _ => 2,
    };
    shape
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for (at, (key, value_size)) in surveyed().into_iter().enumerate() {
        let of = format!("{} with {value_size} bytes", key.name);
        let whole = Sorting { key, value_size, is_segmented: false };
        if let Some(sweep) = sweep::variant(survey.tuning, whole) {
            survey.add(format!("sort, sweep, {of}"), sweep.variant);
        }
        if let Some(sweep) = sweep::bare_variant(survey.tuning, whole) {
            survey.add(format!("bare sort, sweep, {of}"), sweep.variant);
        }
        let segmented = (at % 3 == 2).then_some(Sorting { is_segmented: true, ..whole });
        for (name, sorting) in [("sort", Some(whole)), ("segmented_sort", segmented)] {
            let Some(sorting) = sorting else { continue };
            survey.add(format!("{name}, {of}"), variant(survey.tuning, sorting));
            if let Some(long) = long_variant(survey.tuning, sorting) {
                survey.add(format!("long {name}, {of}"), long);
            }
        }
    }
    survey.add("plan_segments", planner(survey.tuning));
}
