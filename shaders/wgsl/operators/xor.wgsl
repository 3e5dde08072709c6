fn scalar_identity() -> Scalar {
    return Scalar();
}

fn scalar_combine(a: Scalar, b: Scalar) -> Scalar {
    return a ^ b;
}
