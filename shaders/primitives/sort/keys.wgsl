// Reads and writes keys, bit for bit. One of 8 or 16 bits is held in the low bits of a word.

import key::Type as Key;
import linker::{keys_len, keys_start, sorted_keys_start};
import package::sort::params::call;

// 1, 2, or a multiple of 4.
@hook const KEY_BYTES: u32;
// Whether they are of 16 bits, and the device can store those singly.
@hook const IS_U16: bool;

const KEY_BITS = 8u * KEY_BYTES;
// Whether keys share the words that are bound.
const IS_PACKED = KEY_BYTES < 4u && !IS_U16;

@if(!IS_U16) alias Stored = Key;
@if(!IS_U16) fn widened(stored: Stored) -> Key { return stored; }
@if(!IS_U16) fn narrowed(key: Key) -> Stored { return key; }
@if(IS_U16) alias Stored = u16;
@if(IS_U16) fn widened(stored: Stored) -> Key { return u32(stored); }
@if(IS_U16) fn narrowed(key: Key) -> Stored { return u16(key); }

@if(!IS_PACKED) @group(0) @binding(3) var<storage> keys: array<Stored>;
@if(!IS_PACKED) @group(0) @binding(4) var<storage, read_write> sorted_keys: array<Stored>;

fn read_key(i: u32) -> Key {
    return read_key_after(i, 0u);
}

// Adding `step` last leaves a thread's loads one register to share, and not one each.
@if(!IS_PACKED) fn read_key_after(first: u32, step: u32) -> Key {
    return widened(keys[keys_start() + first + step]);
}

@if(!IS_PACKED) fn read_sorted_key(i: u32) -> Key {
    return widened(sorted_keys[sorted_keys_start() + i]);
}

@if(!IS_PACKED) fn write_key(i: u32, key: Key) {
    sorted_keys[sorted_keys_start() + i] = narrowed(key);
}

// Work in place binds its input empty, and reads its output.
fn are_keys_in_place() -> bool {
    return keys_len() == 0u;
}

@if(IS_PACKED) @group(0) @binding(3) var<storage> keys: array<u32>;
@if(IS_PACKED) @group(0) @binding(4) var<storage, read_write> sorted_keys: array<atomic<u32>>;

@if(IS_PACKED) const KEYS_A_WORD = 4u / KEY_BYTES;

@if(IS_PACKED) fn key_in(word: u32, at: u32) -> Key {
    return (word >> (at % KEYS_A_WORD * KEY_BITS)) & ((1u << KEY_BITS) - 1u);
}

@if(IS_PACKED) fn read_key_after(first: u32, step: u32) -> Key {
    let at = call().keys_lead + first + step;
    return key_in(keys[keys_start() + at / KEYS_A_WORD], at);
}

@if(IS_PACKED) fn read_sorted_key(i: u32) -> Key {
    let at = call().sorted_keys_lead + i;
    return key_in(atomicLoad(&sorted_keys[sorted_keys_start() + at / KEYS_A_WORD]), at);
}

// How many sorted keys lie before key `i` in its word.
@if(IS_PACKED) fn place_in_word(i: u32) -> u32 {
    return (call().sorted_keys_lead + i) % KEYS_A_WORD;
}

// Writes the first `count` keys in `packed` from `i` on, within one word. Others may be writing the rest of it.
@if(IS_PACKED) fn write_packed_keys(i: u32, packed: u32, count: u32) {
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

@if(IS_PACKED) fn write_key(i: u32, key: Key) {
    write_packed_keys(i, key, 1u);
}
