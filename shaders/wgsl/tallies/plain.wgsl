// An operator works on tallies, and its results are values. Most tallies are the values themselves.

alias lanework_Tally = Value;

fn lanework_tally_of(value: Value) -> lanework_Tally {
    return value;
}

fn lanework_value_of(tally: lanework_Tally) -> Value {
    return tally;
}

fn lanework_load(raw: RawValue) -> lanework_Tally {
    return unpack_value(raw);
}

fn lanework_store(tally: lanework_Tally) -> RawValue {
    return pack_value(tally);
}

fn lanework_tally_to_words(tally: lanework_Tally) -> array<u32, VALUE_WORDS> {
    return value_to_words(tally);
}

fn lanework_tally_from_words(words: array<u32, VALUE_WORDS>) -> lanework_Tally {
    return value_from_words(words);
}
