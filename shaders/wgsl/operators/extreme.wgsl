// Minimum or maximum. Any NaN gives the one standard NaN, so the order of operands never shows.

fn scalar_identity() -> Scalar {
    return scalar_worst();
}

fn scalar_combine(a: Scalar, b: Scalar) -> Scalar {
    let best = select(a, b, scalar_beats(b, a));
    return select(best, scalar_nan(), scalar_is_nan(a) | scalar_is_nan(b));
}
