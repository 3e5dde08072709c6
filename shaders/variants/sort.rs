use super::Variant;
use super::elementwise::moving;
use super::shape::Shape;
use crate::library::wgsl;
use crate::tuning::{SORT_BLOCK_BYTES, SORT_BLOCKS_PER_SPAN};
use crate::types::{Scalar, Type};
use crate::{Program, Tuning};

/// The values of one digit.
pub const DIGITS: u32 = 256;

/// Entry points `count_digits`, `scan_digits`, `move_keys` and `sort_one_tile`, for keys that each
/// have a value of `value_size` bytes.
pub fn sort(tuning: &Tuning, key: Scalar, value_size: u32) -> Variant {
    sorting(sort_shape(tuning, key, tuning.sort_items), 1, key, value_size)
}

/// The same without `sort_one_tile`, on the longer tiles that suit many keys, if there are any.
pub fn long_sort(tuning: &Tuning, key: Scalar, value_size: u32) -> Option<Variant> {
    let items = tuning.long_sort_items_for(key.size(), value_size)?;
    Some(sorting(sort_shape(tuning, key, items), 2, key, value_size))
}

fn sorting(shape: Shape, parts: u32, key: Scalar, value_size: u32) -> Variant {
    let payload = match value_size {
        0 => Program::new(wgsl!("sort/payload_none")),
        4 => moving(4).with(wgsl!("sort/payload_word")),
        _ => moving(value_size).with(wgsl!("sort/payload_index")),
    };
    let program = Type::number(Scalar::U32, key.size() / 4)
        .declare("Key")
        .with(wgsl!("sort/keys"))
        .with(wgsl!("sort/rank"))
        .with(wgsl!("sort/passes"))
        .with(wgsl!("collectives/count"))
        .with_all(shape.collectives())
        .with_all(payload)
        .with_constant("SIGN_BIT", key.sign_bit())
        .with_constant("NEGATIVE_FLIP", if key.is_float() { u32::MAX } else { 0 })
        .with_constant("BLOCKS_PER_SPAN", SORT_BLOCKS_PER_SPAN)
        .with_constant("PARTS", parts)
        .with_constant("PART_ITEMS", shape.items / parts)
        .with_constant("TEAMS", shape.threads / 16)
        .with_constant("OWN_DIGITS", DIGITS / shape.threads)
        .with_constant("PAYLOAD_ITEMS", if value_size == 0 { 0 } else { shape.items });
    Variant::new(if parts == 1 { program.with(wgsl!("sort/one_tile")) } else { program }, shape)
}

fn sort_shape(tuning: &Tuning, key: Scalar, items: u32) -> Shape {
    let mut shape = Shape::single(tuning.threads, items).carrying(tuning, 1);
    // The ranking's cells, 16 a thread, and two small variables.
    let bytes = |shape: &Shape| (shape.threads * 16 + DIGITS + shape.collective_cells()) * 4 + 32;
    while shape.threads > 16 && bytes(&shape) > tuning.workgroup_bytes {
        shape = Shape::single(shape.threads / 2, items).carrying(tuning, 1);
    }
    // Tests with few threads want short blocks too.
    let rounds = if tuning.threads >= 128 {
        SORT_BLOCK_BYTES.div_ceil(shape.tile() * key.size())
    } else {
        tuning.rounds
    };
    Shape { rounds, ..shape }
}
