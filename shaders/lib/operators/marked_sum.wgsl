// The first scan of a monotonic sum. Neighbouring sums are rounded along different routes, so one can
// come out below the last. This gives each sum, negated where its own item is zero. The second scan
// takes their running maximum from zero, which no rounding can disturb.

import value::Type as Value;

// What a tally is made of.
@hook alias Scalar;

// A negative item has no place in such a sum. The index keeps the NaN from being a constant.
fn lift(operand: Value, index: u32) -> Value {
    return select(abs(operand), Value(bitcast<f32>(index | 0x7fc00000u)), operand < Value(0));
}

fn add_and_mark(a: Scalar, b: Scalar) -> Scalar {
    let sum = abs(a) + abs(b);
    return select(sum, -sum, b <= Scalar(0));
}
