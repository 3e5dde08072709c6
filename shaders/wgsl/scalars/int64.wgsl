// u64 and i64 as scalars of the operators. `SIGN_BIT` is 0 for u64.

fn scalar_one() -> Scalar {
    return vec2(1u, 0u);
}

fn scalar_add(a: Scalar, b: Scalar) -> Scalar {
    return lanework_add(a, b);
}

fn scalar_multiply(a: Scalar, b: Scalar) -> Scalar {
    return lanework_multiply(a, b);
}

fn scalar_lowest() -> Scalar {
    return vec2(0u, SIGN_BIT);
}

fn scalar_highest() -> Scalar {
    return ~scalar_lowest();
}

fn scalar_less(a: Scalar, b: Scalar) -> bool {
    return lanework_less(a ^ scalar_lowest(), b ^ scalar_lowest());
}
