// A scalar operator, as the operator on `Value`.

fn identity() -> Value {
    return scalar_identity();
}

fn combine(a: Value, b: Value) -> Value {
    return scalar_combine(a, b);
}
