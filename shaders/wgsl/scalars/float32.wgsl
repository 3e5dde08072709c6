// The order of f32, and of f16, which widens to it exactly. Every test is on bits, because a driver
// may assume that floats are never NaN or infinite, and may flush small ones to zero.

// Takes the bits as an argument because WGSL refuses a constant that is not finite.
fn scalar_from_bits(bits: u32) -> Scalar {
    return Scalar(bitcast<f32>(bits));
}

fn scalar_lowest() -> Scalar {
    return scalar_from_bits(0xff800000u);
}

fn scalar_highest() -> Scalar {
    return scalar_from_bits(0x7f800000u);
}

fn scalar_nan() -> Scalar {
    return scalar_from_bits(0x7fc00000u);
}

fn scalar_is_nan(a: Scalar) -> bool {
    return (bitcast<u32>(f32(a)) & 0x7fffffffu) > 0x7f800000u;
}

fn scalar_rank(a: Scalar) -> i32 {
    let bits = bitcast<i32>(f32(a));
    return bits ^ ((bits >> 31u) & 0x7fffffff);
}

fn scalar_less(a: Scalar, b: Scalar) -> bool {
    return scalar_rank(a) < scalar_rank(b);
}
