// Minimum or maximum.

import package::lib::operators::order::beats;

// What a tally is made of.
@hook alias Scalar;

fn best_of(a: Scalar, b: Scalar) -> Scalar {
    return select(a, b, beats(b, a));
}
