fn scalar_identity() -> Scalar {
    return ~Scalar(0);
}

fn scalar_combine(a: Scalar, b: Scalar) -> Scalar {
    return a & b;
}
