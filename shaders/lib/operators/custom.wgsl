// The user's operator, whose tallies are its values.

import package::lib::operators::tally::tally_of;
import value::Type as Value;

// The user's operator.
@hook fn identity() -> Value;
@hook fn combine(a: Value, b: Value) -> Value;

fn empty() -> Value {
    return tally_of(identity());
}

fn join(a: Value, b: Value) -> Value {
    return tally_of(combine(a, b));
}
