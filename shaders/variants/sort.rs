use super::Variant;
use super::elementwise::moving;
use super::shape::Shape;
use crate::library::wgsl;
use crate::tuning::{SORT_BLOCK_KEYS, SORT_BLOCKS_PER_SPAN};
use crate::types::{Scalar, Type};
use crate::{Program, Tuning};

/// The values of one digit.
pub const DIGITS: u32 = 256;

/// Entry points `count_digits`, `scan_digits`, `move_keys` and `sort_one_tile`, for keys that each
/// have a value of `value_size` bytes.
pub fn sort(tuning: &Tuning, key: Scalar, value_size: u32) -> Variant {
    let shape = sort_shape(tuning);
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
        .with(wgsl!("sort/one_tile"))
        .with(wgsl!("collectives/count"))
        .with_all(shape.collectives())
        .with_all(payload)
        .with_constant("SIGN_BIT", key.sign_bit())
        .with_constant("NEGATIVE_FLIP", if key.is_float() { u32::MAX } else { 0 })
        .with_constant("BLOCKS_PER_SPAN", SORT_BLOCKS_PER_SPAN)
        .with_constant("TEAMS", shape.threads / 16)
        .with_constant("OWN_DIGITS", DIGITS / shape.threads)
        .with_constant("PAYLOAD_ITEMS", if value_size == 0 { 0 } else { shape.items });
    Variant::new(program, shape)
}

fn sort_shape(tuning: &Tuning) -> Shape {
    let mut shape = Shape::single(tuning.threads, tuning.sort_items).carrying(tuning, 1);
    let bytes = |shape: &Shape| {
        (shape.threads * shape.items.max(16) + DIGITS + shape.collective_cells()) * 4
    };
    while shape.threads > 16 && bytes(&shape) + 32 > tuning.workgroup_bytes {
        // Half the threads take more keys each, which keeps the runs of one digit long.
        shape = Shape::single(shape.threads / 2, (shape.items * 3 / 2).min(24)).carrying(tuning, 1);
    }
    // Tests with few threads want short blocks too.
    let rounds =
        if tuning.threads >= 128 { SORT_BLOCK_KEYS.div_ceil(shape.tile()) } else { tuning.rounds };
    Shape { rounds, ..shape }
}
