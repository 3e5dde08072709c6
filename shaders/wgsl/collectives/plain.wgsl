// The collectives and the engine work on a `Carry`. Here that is the operator's own tally.

alias Carry = lanework_Tally;

fn carry_none() -> Carry {
    return lanework_identity();
}

fn carry_join(a: Carry, b: Carry) -> Carry {
    return lanework_combine(a, b);
}

fn carry_to_words(carry: Carry) -> array<u32, CARRY_WORDS> {
    return lanework_tally_to_words(carry);
}

fn carry_from_words(words: array<u32, CARRY_WORDS>) -> Carry {
    return lanework_tally_from_words(words);
}
