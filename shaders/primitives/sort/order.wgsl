// The order of numbers. Keys stay as they are in memory, and are mapped to unsigned order only to be compared.

import key::{Type as Key, WORDS as KEY_WORDS, from_words as key_from_words, to_words as key_to_words};
import package::sort::keys::{KEY_BITS, read_key};
import package::sort::params::call;

// Within the key's top word. 0 for unsigned keys.
@hook const SIGN_BIT: u32;
// The top word of infinity, or 0 for integers.
@hook const INFINITY: u32;

// Up to 64 bits, low word first. Compilers drop the high word of a shorter key.
alias Bits = vec2<u32>;

const TOP = KEY_WORDS - 1u;
const ALL_BITS = Bits(0xffffffffu >> (32u - min(KEY_BITS, 32u)), 0xffffffffu * TOP);
const SIGN = Bits(SIGN_BIT * (1u - TOP), SIGN_BIT * TOP);
const IS_FLOAT = INFINITY != 0u;

fn bits_of(key: Key) -> Bits {
    let words = key_to_words(key);
    return Bits(words[0], words[TOP] * TOP);
}

fn key_of(bits: Bits) -> Key {
    var words: array<u32, KEY_WORDS>;
    words[0] = bits.x;
    words[TOP] = bits[TOP];
    return key_from_words(words);
}

// The lesser of two results belongs to the key that comes first.
fn ordered(key: Key) -> Bits {
    let bits = bits_of(key);
    // Any low bit makes a magnitude more than its top word.
    let magnitude = (bits[TOP] & ~SIGN_BIT) | min(bits.x, TOP);
    let is_numeric = IS_FLOAT & (call().is_numeric != 0u);
    let is_negative = IS_FLOAT & ((bits[TOP] & SIGN_BIT) != 0u) & !(is_numeric & (magnitude == 0u));
    let rising = select(select(bits ^ SIGN, bits | SIGN, IS_FLOAT), ~bits, is_negative);
    return select(rising ^ Bits(call().reversed), ALL_BITS, is_numeric & (magnitude > INFINITY)) & ALL_BITS;
}

// A key that `ordered` maps to `bits`.
fn unordered(bits: Bits) -> Key {
    let rising = bits ^ Bits(call().reversed);
    let is_negative = IS_FLOAT & ((rising[TOP] & SIGN_BIT) == 0u);
    return key_of(select(rising ^ SIGN, ~rising, is_negative) & ALL_BITS);
}

// No key comes after it, so it pads whatever is not full.
fn last_key() -> Key {
    return unordered(ALL_BITS);
}

// Key `i`, or padding from `end` on. `whole` says that `i` is known to be before that. Callers pass a
// literal, so the tests fold away.
fn padded_key(i: u32, end: u32, whole: bool) -> Key {
    let key = read_key(select(min(i, max(end, 1u) - 1u), i, whole));
    return select(last_key(), key, whole | (i < end));
}
