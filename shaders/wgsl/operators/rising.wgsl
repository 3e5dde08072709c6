// Makes extreme.wgsl a maximum that starts from zero: the second scan of marked_sum.wgsl.

fn scalar_worst() -> Scalar {
    return Scalar(0);
}

fn scalar_beats(a: Scalar, b: Scalar) -> bool {
    return scalar_less(b, a);
}
