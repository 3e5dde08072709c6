// The order of an f32 or an f16, whose bits are in a u32. A driver may assume that floats are never
// NaN or infinite, and may flush small ones to zero.

const lanework_SIGN = 1u << (lanework_FLOAT_BITS - 1u);
const lanework_INFINITY = select(0x7f800000u, 0x7c00u, lanework_FLOAT_BITS == 16u);

fn scalar_lowest() -> Scalar {
    return lanework_SIGN | lanework_INFINITY;
}

fn scalar_highest() -> Scalar {
    return lanework_INFINITY;
}

fn scalar_nan() -> Scalar {
    return lanework_INFINITY | (lanework_INFINITY >> 1u);
}

fn scalar_is_nan(a: Scalar) -> bool {
    return (a & (lanework_SIGN - 1u)) > lanework_INFINITY;
}

fn scalar_rank(a: Scalar) -> i32 {
    let bits = bitcast<i32>(a << (32u - lanework_FLOAT_BITS));
    return bits ^ ((bits >> 31u) & 0x7fffffff);
}

fn scalar_less(a: Scalar, b: Scalar) -> bool {
    return scalar_rank(a) < scalar_rank(b);
}
