// A carry is what a scan passes from each item to the next. These hooks are all that is known of it.

@hook public alias Carry;
// The carry of no items.
@hook public fn carry_none() -> Carry;
// That of `a`'s items and then `b`'s. It must be associative.
@hook public fn carry_join(a: Carry, b: Carry) -> Carry;
// A carry as words, which is all that shuffles and atomics take.
@hook public const CARRY_WORDS: u32;
@hook public fn carry_to_words(carry: Carry) -> array<u32, CARRY_WORDS>;
@hook public fn carry_from_words(words: array<u32, CARRY_WORDS>) -> Carry;
