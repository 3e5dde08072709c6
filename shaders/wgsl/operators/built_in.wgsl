// A built-in operator on values, for users' WGSL to call.

fn identity() -> Value {
    return lanework_value_of(lanework_identity());
}

fn combine(a: Value, b: Value) -> Value {
    return lanework_value_of(lanework_combine(lanework_tally_of(a), lanework_tally_of(b)));
}
