// For a tally that would not survive being stored: each chunk leaves its own for the next.

// The tally after each chunk so far, this one's last. Empty if there is only one chunk.
@group(0) @binding(4) var<storage, read_write> lanework_tallies: array<u32>;

fn seed() -> Carry {
    if lanework_tallies_len() > CARRY_WORDS {
        var words: array<u32, CARRY_WORDS>;
        /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
            words[k] = lanework_tallies[lanework_tallies_len() - 2u * CARRY_WORDS + k];
        }
        return carry_from_words(words);
    }
    if initial_len() == 0u {
        return carry_none();
    }
    return lanework_tally_of(lift(unpack_value(initial[initial_start()]), 0u));
}

fn lanework_relay(total: Carry) {
    if lanework_tallies_len() != 0u {
        let words = carry_to_words(total);
        /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
            lanework_tallies[lanework_tallies_len() - CARRY_WORDS + k] = words[k];
        }
    }
}
