// Minimum or maximum. Any NaN gives the one standard NaN, so the order of operands never shows.

import package::lib::operators::order::{is_nan, nan};

// What a tally is made of.
@hook alias Scalar;
// `less` or `greater`.
@hook fn beats(a: Scalar, b: Scalar) -> bool;

fn best_of(a: Scalar, b: Scalar) -> Scalar {
    let best = select(a, b, beats(b, a));
    return select(best, nan(), is_nan(a) | is_nan(b));
}
