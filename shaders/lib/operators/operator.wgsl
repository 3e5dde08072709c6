// An operator, as `Operation::module` links it. operation.rs chooses what fills the hooks.

public import value::{Raw as RawValue, Type as Value};
public import package::lib::operators::tally::{
    TALLY_WORDS, Tally, load, store, tally_from_words, tally_of, tally_to_words, value_of,
};
import package::lib::operators::tally::starting_at;

// What the operator takes.
@hook public alias Operand;
// The value that an operand counts as, where that is not the operand itself.
@hook const LIFTS: bool;
@if(LIFTS) @hook public fn lift(operand: Operand, index: u32) -> Value;
// The tally of nothing.
@hook public fn empty() -> Tally;
// The tally of `a`'s operands and then `b`'s.
@hook public fn join(a: Tally, b: Tally) -> Tally;
// Whether it is the user's own.
@hook const IS_CUSTOM: bool;
// The user's operator.
@if(IS_CUSTOM) @hook public fn identity() -> Value;
@if(IS_CUSTOM) @hook public fn combine(a: Value, b: Value) -> Value;

@if(!IS_CUSTOM) public fn identity() -> Value {
    return value_of(empty());
}

@if(!IS_CUSTOM) public fn combine(a: Value, b: Value) -> Value {
    return value_of(join(tally_of(a), tally_of(b)));
}

// The tally of an item that is left out. Its segment may still start there.
public fn skipped(index: u32) -> Tally {
    return starting_at(empty(), index);
}

@if(!LIFTS) public fn lift(operand: Operand, index: u32) -> Value {
    return operand;
}
