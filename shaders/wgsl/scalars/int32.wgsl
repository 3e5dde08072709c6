// The order of u32 and i32. `SIGN_BIT` is 0 for u32.

fn scalar_lowest() -> Scalar {
    var bits = SIGN_BIT;
    return bitcast<Scalar>(bits);
}

fn scalar_highest() -> Scalar {
    return ~scalar_lowest();
}

fn scalar_less(a: Scalar, b: Scalar) -> bool {
    return a < b;
}
