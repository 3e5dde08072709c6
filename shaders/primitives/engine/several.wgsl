// The tally of several operators at once, which is the words of theirs, back to back. several.rs writes the rest.

@hook public const TALLY_WORDS: u32;

public alias Tally = array<u32, TALLY_WORDS>;

public fn tally_to_words(tally: Tally) -> Tally { return tally; }
public fn tally_from_words(words: Tally) -> Tally { return words; }
