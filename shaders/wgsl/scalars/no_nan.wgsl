// Integers have no NaN, so the operators' tests for it fold away.

fn scalar_is_nan(a: Scalar) -> bool {
    return false;
}

fn scalar_nan() -> Scalar {
    return Scalar(0);
}
