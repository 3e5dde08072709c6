// Makes extreme.wgsl a minimum, and arg_extreme.wgsl an argmin.

fn scalar_worst() -> Scalar {
    return scalar_highest();
}

fn scalar_beats(a: Scalar, b: Scalar) -> bool {
    return scalar_less(a, b);
}
