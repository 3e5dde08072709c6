// A carry that starts afresh at the head of each segment, and counts the heads that it has passed.
// It is associative whenever `join` is (Blelloch, "Prefix Sums and Their Applications", 1990).

import operator::{TALLY_WORDS, Tally, empty, join, tally_from_words, tally_to_words};

const CARRY_WORDS = TALLY_WORDS + 1u;

struct Carry {
    heads: u32,
    value: Tally,
}

fn carry_none() -> Carry {
    return Carry(0u, empty());
}

fn carry_join(a: Carry, b: Carry) -> Carry {
    var value = b.value;
    if b.heads == 0u {
        value = join(a.value, b.value);
    }
    return Carry(a.heads + b.heads, value);
}

fn carry_to_words(carry: Carry) -> array<u32, CARRY_WORDS> {
    let value = tally_to_words(carry.value);
    var words: array<u32, CARRY_WORDS>;
    /* @unroll */ for (var k = 0u; k < TALLY_WORDS; k++) {
        words[k] = value[k];
    }
    words[TALLY_WORDS] = carry.heads;
    return words;
}

fn carry_from_words(words: array<u32, CARRY_WORDS>) -> Carry {
    var value: array<u32, TALLY_WORDS>;
    /* @unroll */ for (var k = 0u; k < TALLY_WORDS; k++) {
        value[k] = words[k];
    }
    return Carry(words[TALLY_WORDS], tally_from_words(value));
}
