fn scalar_identity() -> Scalar {
    return scalar_one();
}

fn scalar_combine(a: Scalar, b: Scalar) -> Scalar {
    return scalar_multiply(a, b);
}
