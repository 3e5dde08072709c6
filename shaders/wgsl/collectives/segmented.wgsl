// A `Carry` that starts afresh at the head of each segment, and counts the heads that it has passed.
// It is associative whenever `combine` is (Blelloch, "Prefix Sums and Their Applications", 1990).

struct Carry {
    heads: u32,
    value: lanework_Tally,
}

fn carry_none() -> Carry {
    return Carry(0u, lanework_identity());
}

fn carry_join(a: Carry, b: Carry) -> Carry {
    var value = b.value;
    if b.heads == 0u {
        value = lanework_combine(a.value, b.value);
    }
    return Carry(a.heads + b.heads, value);
}

fn carry_to_words(carry: Carry) -> array<u32, CARRY_WORDS> {
    let value = lanework_tally_to_words(carry.value);
    var words: array<u32, CARRY_WORDS>;
    /* @unroll */ for (var k = 0u; k < LANEWORK_TALLY_WORDS; k++) {
        words[k] = value[k];
    }
    words[LANEWORK_TALLY_WORDS] = carry.heads;
    return words;
}

fn carry_from_words(words: array<u32, CARRY_WORDS>) -> Carry {
    var value: array<u32, LANEWORK_TALLY_WORDS>;
    /* @unroll */ for (var k = 0u; k < LANEWORK_TALLY_WORDS; k++) {
        value[k] = words[k];
    }
    return Carry(words[LANEWORK_TALLY_WORDS], lanework_tally_from_words(value));
}
