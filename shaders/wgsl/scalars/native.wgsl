// Arithmetic on a `Scalar` that WGSL has.

fn scalar_one() -> Scalar {
    return Scalar(1);
}

fn scalar_add(a: Scalar, b: Scalar) -> Scalar {
    return a + b;
}

fn scalar_multiply(a: Scalar, b: Scalar) -> Scalar {
    return a * b;
}
