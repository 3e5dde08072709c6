// The order of f64, on bits for the same reasons as in float32.wgsl.

fn scalar_lowest() -> Scalar {
    return f64_from_words(vec2(0u, 0xfff00000u));
}

fn scalar_highest() -> Scalar {
    return f64_from_words(vec2(0u, 0x7ff00000u));
}

fn scalar_nan() -> Scalar {
    return f64_from_words(vec2(0u, 0x7ff80000u));
}

fn scalar_is_nan(a: Scalar) -> bool {
    let words = f64_to_words(a);
    return ((words.y & 0x7fffffffu) | u32(words.x != 0u)) > 0x7ff00000u;
}

fn scalar_rank(a: Scalar) -> vec2<u32> {
    let words = f64_to_words(a);
    return select(words ^ vec2(0u, 0x80000000u), ~words, words.y >= 0x80000000u);
}

fn scalar_less(a: Scalar, b: Scalar) -> bool {
    let left = scalar_rank(a);
    let right = scalar_rank(b);
    return (left.y < right.y) | ((left.y == right.y) & (left.x < right.x));
}
