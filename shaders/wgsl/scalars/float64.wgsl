// The order of an f64, whose bits are in two words, low first, for the reasons in float_word.wgsl.

fn scalar_lowest() -> Scalar {
    return vec2(0u, 0xfff00000u);
}

fn scalar_highest() -> Scalar {
    return vec2(0u, 0x7ff00000u);
}

fn scalar_nan() -> Scalar {
    return vec2(0u, 0x7ff80000u);
}

fn scalar_is_nan(a: Scalar) -> bool {
    return ((a.y & 0x7fffffffu) | u32(a.x != 0u)) > 0x7ff00000u;
}

fn scalar_rank(a: Scalar) -> vec2<u32> {
    return select(a ^ vec2(0u, 0x80000000u), ~a, a.y >= 0x80000000u);
}

fn scalar_less(a: Scalar, b: Scalar) -> bool {
    return lanework_less(scalar_rank(a), scalar_rank(b));
}
