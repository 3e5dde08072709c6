// u64 and i64 as two words, low first, so that every device has them. `SIGN_BIT` is 0 for u64.

fn scalar_one() -> Scalar {
    return vec2(1u, 0u);
}

fn scalar_add(a: Scalar, b: Scalar) -> Scalar {
    let sum = a + b;
    return vec2(sum.x, sum.y + u32(sum.x < a.x));
}

fn scalar_multiply(a: Scalar, b: Scalar) -> Scalar {
    // WGSL has no widening multiply, so the high half of a.x * b.x comes from 16-bit pieces.
    let low = vec2(a.x, b.x) & vec2(0xffffu);
    let high = vec2(a.x, b.x) >> vec2(16u);
    let inner = high.x * low.y + ((low.x * low.y) >> 16u);
    let outer = low.x * high.y + (inner & 0xffffu);
    let overflow = high.x * high.y + (inner >> 16u) + (outer >> 16u);
    return vec2(a.x * b.x, overflow + a.x * b.y + a.y * b.x);
}

fn scalar_lowest() -> Scalar {
    return vec2(0u, SIGN_BIT);
}

fn scalar_highest() -> Scalar {
    return ~scalar_lowest();
}

fn scalar_less(a: Scalar, b: Scalar) -> bool {
    return ((a.y ^ SIGN_BIT) < (b.y ^ SIGN_BIT)) | ((a.y == b.y) & (a.x < b.x));
}
