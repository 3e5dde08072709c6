// A carry that counts.

alias Carry = u32;

const CARRY_WORDS = 1u;

fn carry_none() -> Carry {
    return 0u;
}

fn carry_join(a: Carry, b: Carry) -> Carry {
    return a + b;
}

fn carry_to_words(carry: Carry) -> array<u32, 1> {
    return array<u32, 1>(carry);
}

fn carry_from_words(words: array<u32, 1>) -> Carry {
    return words[0];
}
