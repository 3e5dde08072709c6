// Keys stay as they are in memory: they are mapped to unsigned order only to take a digit.

import key::{Type as Key, WORDS as KEY_WORDS, from_words as key_from_words, to_words as key_to_words};
import linker::{grid_len, keys_start, sort_params};
import workgroup::THREADS;

// The keys of a tile that each thread holds.
@hook const ITEMS: u32;
// 0 for unsigned keys.
@hook const SIGN_BIT: u32;
// All ones for floats, and otherwise 0.
@hook const NEGATIVE_FLIP: u32;

struct SortParams {
    // The bits that this dispatch sorts by.
    first_bit: u32,
    end_bit: u32,
    // All ones to sort descending.
    reversed: u32,
    // 1 if each key's payload is its own index.
    makes_indices: u32,
}

@group(0) @binding(2) var<storage> keys: array<Key>;
@group(0) @binding(3) var<storage, read_write> sorted_keys: array<Key>;

const DIGITS = 256u;
const TILE = THREADS * ITEMS;
// The digits that each thread looks after.
const OWN_DIGITS = DIGITS / THREADS;

fn digit_of(key: Key, first_bit: u32) -> u32 {
    let words = key_to_words(key);
    let flip = NEGATIVE_FLIP & bitcast<u32>(bitcast<i32>(words[KEY_WORDS - 1u]) >> 31u);
    let high = words[KEY_WORDS - 1u] ^ (flip | SIGN_BIT);
    var bits = high >> (first_bit % 32u);
    if KEY_WORDS == 2u && first_bit < 32u {
        bits = ((words[0] ^ flip) >> first_bit) | ((high << 1u) << (31u - first_bit));
    }
    return (bits ^ sort_params().reversed) & ((1u << min(sort_params().end_bit - first_bit, 8u)) - 1u);
}

// The key whose every digit sorts last. It pads a tile that is not full.
fn padding_key() -> Key {
    let ordered = ~sort_params().reversed;
    let flip = NEGATIVE_FLIP & ~ordered;
    var words: array<u32, KEY_WORDS>;
    words[0] = ordered ^ flip;
    words[KEY_WORDS - 1u] = ordered ^ (flip | SIGN_BIT);
    return key_from_words(words);
}

// `whole` says that `i` is known to be in range. Callers pass a literal, so the tests fold away.
fn load_key(i: u32, whole: bool) -> Key {
    let key = keys[keys_start() + select(min(i, grid_len() - 1u), i, whole)];
    return select(padding_key(), key, whole | (i < grid_len()));
}
