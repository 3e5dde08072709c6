// The digits that a radix sort takes one after another.

import key::{Type as Key, WORDS as KEY_WORDS};
import package::sort::order::{Bits, ordered};
import package::sort::params::call;

@hook const DIGIT_BITS: u32;

const DIGITS = 1u << DIGIT_BITS;

// It is cut short at the call's last bit.
fn digit_at(bits: Bits, first_bit: u32) -> u32 {
    var low = bits[KEY_WORDS - 1u] >> (first_bit % 32u);
    if KEY_WORDS == 2u && first_bit < 32u {
        low = (bits.x >> first_bit) | ((bits.y << 1u) << (31u - first_bit));
    }
    // The remainder shows a compiler that a digit needs no clamp as an index.
    return low & (((1u << min(call().end_bit - first_bit, DIGIT_BITS)) - 1u) % DIGITS);
}

fn digit_of(key: Key, first_bit: u32) -> u32 {
    return digit_at(ordered(key), first_bit);
}

// Of a key of at most a word, this digit and all below it.
fn digits_so_far(key: Key, first_bit: u32) -> u32 {
    return ordered(key).x << (32u - min(first_bit + DIGIT_BITS, 32u));
}
