// The tally of a minimum or a maximum holds the value's bits. Its identity may be an infinity, and
// under fast math a compiler may put anything in place of one that it sees in a float.

fn lanework_open(words: array<u32, VALUE_WORDS>) -> lanework_Tally {
    var own: array<u32, LANEWORK_TALLY_WORDS>;
    /* @unroll */ for (var k = 0u; k < VALUE_WORDS; k++) {
        own[k] = words[k];
    }
    return lanework_with_origin(lanework_tally_from_words(own));
}

fn lanework_settle(tally: lanework_Tally) -> array<u32, VALUE_WORDS> {
    let own = lanework_tally_to_words(lanework_from_origin(tally));
    var words: array<u32, VALUE_WORDS>;
    /* @unroll */ for (var k = 0u; k < VALUE_WORDS; k++) {
        words[k] = own[k];
    }
    return words;
}

fn lanework_tally_of(value: Value) -> lanework_Tally {
    return lanework_open(value_to_words(value));
}

fn lanework_value_of(tally: lanework_Tally) -> Value {
    return value_from_words(lanework_settle(tally));
}

fn lanework_load(raw: RawValue) -> lanework_Tally {
    return lanework_open(raw_value_to_words(raw));
}

fn lanework_store(tally: lanework_Tally) -> RawValue {
    return lanework_raw_value(lanework_settle(tally));
}
