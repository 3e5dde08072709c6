// Makes extreme.wgsl a maximum, and arg_extreme.wgsl an argmax.

fn scalar_worst() -> Scalar {
    return scalar_lowest();
}

fn scalar_beats(a: Scalar, b: Scalar) -> bool {
    return scalar_less(b, a);
}
