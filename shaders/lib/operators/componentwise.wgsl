// An operator on scalars, applied to each component of a vector.

import package::lib::operators::tally::Tally;

// What a tally is made of.
@hook alias Scalar;
// 2 to 4.
@hook const COMPONENTS: u32;
// The operator, on one component.
@hook fn scalar_identity() -> Scalar;
@hook fn scalar_combine(a: Scalar, b: Scalar) -> Scalar;

fn empty() -> Tally {
    return Tally(scalar_identity());
}

fn join(a: Tally, b: Tally) -> Tally {
    var joined: Tally;
    /* @unroll */ for (var k = 0u; k < COMPONENTS; k++) {
        joined[k] = scalar_combine(a[k], b[k]);
    }
    return joined;
}
