// A scalar operator, applied to each component.

fn identity() -> Value {
    return Value(scalar_identity());
}

fn combine(a: Value, b: Value) -> Value {
    var combined: Value;
    /* @unroll */ for (var k = 0u; k < COMPONENTS; k++) {
        combined[k] = scalar_combine(a[k], b[k]);
    }
    return combined;
}
