// A carry that starts afresh after the end of each segment, and counts the ends that it has passed.
// It is associative whenever `join` is (Blelloch, "Prefix Sums and Their Applications", 1990).

import operator::{TALLY_WORDS, Tally, empty, join, tally_from_words, tally_to_words};

const CARRY_WORDS = TALLY_WORDS + 1u;

struct Carry {
    ends: u32,
    // The items since the last of them.
    open: Tally,
}

fn carry_none() -> Carry {
    return Carry(0u, empty());
}

fn carry_join(a: Carry, b: Carry) -> Carry {
    var open = b.open;
    if b.ends == 0u {
        open = join(a.open, b.open);
    }
    return Carry(a.ends + b.ends, open);
}

fn carry_to_words(carry: Carry) -> array<u32, CARRY_WORDS> {
    let open = tally_to_words(carry.open);
    var words: array<u32, CARRY_WORDS>;
    /* @unroll */ for (var k = 0u; k < TALLY_WORDS; k++) {
        words[k] = open[k];
    }
    words[TALLY_WORDS] = carry.ends;
    return words;
}

fn carry_from_words(words: array<u32, CARRY_WORDS>) -> Carry {
    var open: array<u32, TALLY_WORDS>;
    /* @unroll */ for (var k = 0u; k < TALLY_WORDS; k++) {
        open[k] = words[k];
    }
    return Carry(words[TALLY_WORDS], tally_from_words(open));
}
