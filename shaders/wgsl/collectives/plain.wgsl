// The collectives and the engine work on a `Carry`. Here that is the operator's own `Value`.

alias Carry = Value;

fn carry_none() -> Carry {
    return identity();
}

fn carry_join(a: Carry, b: Carry) -> Carry {
    return combine(a, b);
}

fn carry_to_words(carry: Carry) -> array<u32, CARRY_WORDS> {
    return value_to_words(carry);
}

fn carry_from_words(words: array<u32, CARRY_WORDS>) -> Carry {
    return value_from_words(words);
}
