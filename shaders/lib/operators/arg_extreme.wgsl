// Argmin or argmax. NaN beats every number, and the lower index wins a tie.

import value::Type as Value;
import package::lib::operators::order::{beats, with_nans_equal, worst};
import package::lib::operators::tally::{SPARE_BITS, Tally, join_origins};
@if(SPARE_BITS != 0u) import package::lib::operators::tally::wrapped;

// What the operator takes.
@hook alias Operand;
// What a tally is made of.
@hook alias Scalar;

@if(SPARE_BITS == 0u) fn lift(operand: Operand, index: u32) -> Value { return Value(operand, index); }
@if(SPARE_BITS != 0u) fn lift(operand: Operand, index: u32) -> Value { return Value(wrapped(operand), index); }

fn empty() -> Tally {
    var none: Tally;
    none.value = worst();
    none.index = 0xffffffffu;
    return none;
}

fn wins(a: Scalar, b: Scalar) -> bool {
    return beats(with_nans_equal(a), with_nans_equal(b));
}

fn join(a: Tally, b: Tally) -> Tally {
    let second = wins(b.value, a.value) | (!wins(a.value, b.value) & (b.index < a.index));
    var best = join_origins(a, b);
    best.value = select(a.value, b.value, second);
    best.index = select(a.index, b.index, second);
    return best;
}
