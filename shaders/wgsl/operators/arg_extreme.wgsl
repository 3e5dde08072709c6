// Argmin or argmax. NaN beats every number, and the lower index wins a tie.

fn lift(operand: Operand, index: u32) -> Value {
    return Value(operand, index);
}

fn lanework_identity() -> lanework_Tally {
    var none: lanework_Tally;
    none.value = scalar_worst();
    none.index = 0xffffffffu;
    return none;
}

fn scalar_wins(a: Scalar, b: Scalar) -> bool {
    return !scalar_is_nan(b) & (scalar_is_nan(a) | scalar_beats(a, b));
}

fn lanework_combine(a: lanework_Tally, b: lanework_Tally) -> lanework_Tally {
    let second = scalar_wins(b.value, a.value) | (!scalar_wins(a.value, b.value) & (b.index < a.index));
    var best = lanework_join_origins(a, b);
    best.value = select(a.value, b.value, second);
    best.index = select(a.index, b.index, second);
    return best;
}
