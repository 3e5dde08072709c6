// Reads and writes keys, bit for bit. One of 8 or 16 bits is held in the low bits of a word.

import key::Type as Key;
import linker::{keys_len, keys_start, sorted_keys_start};
import package::sort::params::call;

// 1, 2, or a multiple of 4.
@hook const KEY_BYTES: u32;

const KEY_BITS = 8u * KEY_BYTES;
const IS_NARROW = KEY_BYTES < 4u;

@if(!IS_NARROW) @group(0) @binding(3) var<storage> keys: array<Key>;
@if(!IS_NARROW) @group(0) @binding(4) var<storage, read_write> sorted_keys: array<Key>;

@if(!IS_NARROW) fn read_key(i: u32) -> Key {
    return keys[keys_start() + i];
}

@if(!IS_NARROW) fn read_sorted_key(i: u32) -> Key {
    return sorted_keys[sorted_keys_start() + i];
}

@if(!IS_NARROW) fn write_key(i: u32, key: Key) {
    sorted_keys[sorted_keys_start() + i] = key;
}

// Work in place binds its input empty, and reads its output.
fn read_key_or_sorted(i: u32) -> Key {
    if keys_len() == 0u {
        return read_sorted_key(i);
    }
    return read_key(i);
}

@if(IS_NARROW) @group(0) @binding(3) var<storage> keys: array<u32>;
@if(IS_NARROW) @group(0) @binding(4) var<storage, read_write> sorted_keys: array<atomic<u32>>;

@if(IS_NARROW) const KEYS_A_WORD = 4u / KEY_BYTES;

@if(IS_NARROW) fn key_in(word: u32, at: u32) -> Key {
    return (word >> (at % KEYS_A_WORD * KEY_BITS)) & ((1u << KEY_BITS) - 1u);
}

@if(IS_NARROW) fn read_key(i: u32) -> Key {
    let at = call().keys_lead + i;
    return key_in(keys[keys_start() + at / KEYS_A_WORD], at);
}

@if(IS_NARROW) fn read_sorted_key(i: u32) -> Key {
    let at = call().sorted_keys_lead + i;
    return key_in(atomicLoad(&sorted_keys[sorted_keys_start() + at / KEYS_A_WORD]), at);
}

// How many sorted keys lie before key `i` in its word.
@if(IS_NARROW) fn place_in_word(i: u32) -> u32 {
    return (call().sorted_keys_lead + i) % KEYS_A_WORD;
}

// Writes the first `count` keys in `packed` from `i` on, within one word. Others may be writing the rest of it.
@if(IS_NARROW) fn write_packed_keys(i: u32, packed: u32, count: u32) {
    let word = sorted_keys_start() + (call().sorted_keys_lead + i) / KEYS_A_WORD;
    if count == KEYS_A_WORD {
        atomicStore(&sorted_keys[word], packed);
    } else {
        let shift = place_in_word(i) * KEY_BITS;
        let mask = ((1u << (count * KEY_BITS)) - 1u) << shift;
        atomicAnd(&sorted_keys[word], ~mask);
        atomicOr(&sorted_keys[word], (packed << shift) & mask);
    }
}

@if(IS_NARROW) fn write_key(i: u32, key: Key) {
    write_packed_keys(i, key, 1u);
}
