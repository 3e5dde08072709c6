// Argmin or argmax. NaN beats every number, and the lower index wins a tie.

fn lift(operand: Operand, index: u32) -> Value {
    return Value(operand, index);
}

fn identity() -> Value {
    return Value(scalar_worst(), 0xffffffffu);
}

fn scalar_wins(a: Scalar, b: Scalar) -> bool {
    return !scalar_is_nan(b) & (scalar_is_nan(a) | scalar_beats(a, b));
}

fn combine(a: Value, b: Value) -> Value {
    let second = scalar_wins(b.value, a.value) | (!scalar_wins(a.value, b.value) & (b.index < a.index));
    return Value(select(a.value, b.value, second), select(a.index, b.index, second));
}
