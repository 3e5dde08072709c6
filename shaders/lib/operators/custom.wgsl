// The user's operator, whose tallies are its values.

import value::Type as Value;

// The user's operator.
@hook fn identity() -> Value;
@hook fn combine(a: Value, b: Value) -> Value;

fn empty() -> Value {
    return identity();
}

fn join(a: Value, b: Value) -> Value {
    return combine(a, b);
}
