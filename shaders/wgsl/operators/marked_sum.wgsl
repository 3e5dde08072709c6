// The first scan of a monotonic sum. Neighbouring sums are rounded along different routes, so one can
// come out below the last. This gives each sum, negated where its own item is zero. The second scan,
// rising.wgsl, takes their running maximum, which no rounding can disturb.

// A negative item has no place in such a sum. The index keeps the NaN from being a constant.
fn lift(operand: Operand, index: u32) -> Value {
    return select(abs(operand), Value(bitcast<f32>(index | 0x7fc00000u)), operand < Operand(0));
}

fn scalar_identity() -> Scalar {
    return Scalar(0);
}

fn scalar_combine(a: Scalar, b: Scalar) -> Scalar {
    let sum = abs(a) + abs(b);
    return select(sum, -sum, b <= Scalar(0));
}
