// A tile of a radix pass: loading it, and once its keys are ranked, storing each in its place.

import key::{Type as Key, WORDS as KEY_WORDS, from_words as key_from_words, to_words as key_to_words};
import package::sort::digits::{DIGITS, digit_of};
import package::sort::keys::{IS_NARROW, KEY_BITS, write_key};
@if(IS_NARROW) import package::sort::keys::{KEYS_A_WORD, place_in_word, write_packed_keys};
import package::sort::order::padded_key;
import package::sort::payload::{HAS_VALUES, PAYLOAD_WORDS, Payload, load_payload, store_payload};
import workgroup::THREADS;

// The keys of a tile that each thread holds.
@hook const ITEMS: u32;
// A tile goes through the stage in this many parts: 1 or 2.
@hook const PARTS: u32;
// Enough for the ranking, and for a part.
@hook const CELLS: u32;

const TILE = THREADS * ITEMS;
const PART_ITEMS = ITEMS / PARTS;
const PART = PART_ITEMS * THREADS;
const PAYLOAD_ITEMS = select(0u, ITEMS, HAS_VALUES);

alias Keys = array<Key, ITEMS>;
alias Words = array<u32, ITEMS>;
alias Payloads = array<Words, PAYLOAD_WORDS>;

// First the ranking's counters; then, once every key has its rank, the stage.
var<workgroup> cells: array<atomic<u32>, CELLS>;
// What to add to a key's rank in the tile to get its place in the output, by digit.
var<workgroup> digit_shifts: array<u32, DIGITS>;
// The ranks at which each digit begins and ends, in the low and the high half.
@if(IS_NARROW) var<workgroup> digit_runs: array<u32, DIGITS>;

// See `padded_key` for `whole`.
fn load_keys(first: u32, stride: u32, end: u32, whole: bool) -> Keys {
    var own_keys: Keys;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        own_keys[k] = padded_key(first + k * stride, end, whole);
    }
    return own_keys;
}

fn load_payloads(first: u32, stride: u32, segment: vec2<u32>, whole: bool) -> Payloads {
    var payloads: Payloads;
    /* @unroll */ for (var k = 0u; k < PAYLOAD_ITEMS; k++) {
        let i = first + k * stride;
        let payload = load_payload(select(min(i, segment.y - 1u), i, whole), segment.x);
        /* @unroll */ for (var word = 0u; word < PAYLOAD_WORDS; word++) {
            payloads[word][k] = payload[word];
        }
    }
    return payloads;
}

// The `count` keys of this digit have the ranks from `start` on, and go to the places from `place` on.
@if(!IS_NARROW) fn aim_digit(digit: u32, start: u32, count: u32, place: u32) {
    digit_shifts[digit] = place - start;
}

@if(IS_NARROW) fn aim_digit(digit: u32, start: u32, count: u32, place: u32) {
    digit_shifts[digit] = place - start;
    digit_runs[digit] = start | ((start + count) << 16u);
}

// Sends each word to its rank, and gives back those at `rank`, `rank + THREADS` and so on. Two parts keep
// the stage small under a long tile, whose longer runs of one digit store faster.
fn exchange(rank: u32, words: Words, ranks: Words) -> Words {
    var received: Words;
    /* @unroll */ for (var part = 0u; part < PARTS; part++) {
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            if (PARTS == 1u) | ((ranks[k] >= PART) == (part == 1u)) {
                atomicStore(&cells[ranks[k] - part * PART], words[k]);
            }
        }
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < PART_ITEMS; k++) {
            received[part * PART_ITEMS + k] = atomicLoad(&cells[rank + k * THREADS]);
        }
    }
    return received;
}

fn exchange_keys(rank: u32, own_keys: Keys, ranks: Words) -> Keys {
    var received = own_keys;
    /* @unroll */ for (var word = 0u; word < KEY_WORDS; word++) {
        var words: Words;
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            words[k] = key_to_words(own_keys[k])[word];
        }
        words = exchange(rank, words, ranks);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            var key = key_to_words(received[k]);
            key[word] = words[k];
            received[k] = key_from_words(key);
        }
    }
    return received;
}

@if(!IS_NARROW) fn store_key(rank: u32, key: Key, digit: u32, place: u32, len: u32) {
    write_key(place, key);
}

// The first key of a word takes along those that follow it on the stage, which is in one part.
@if(IS_NARROW) fn store_key(rank: u32, key: Key, digit: u32, place: u32, len: u32) {
    let run = digit_runs[digit];
    if (place_in_word(place) == 0u) | (rank == (run & 0xffffu)) {
        var packed = key;
        /* @unroll */ for (var next = 0u; next < KEYS_A_WORD - 1u; next++) {
            packed |= atomicLoad(&cells[min(rank + next + 1u, TILE - 1u)]) << ((next + 1u) * KEY_BITS);
        }
        write_packed_keys(place, packed, min(KEYS_A_WORD - place_in_word(place), min(run >> 16u, len) - rank));
    }
}

// Every digit must have been aimed. The tile's first `len` keys are real.
fn store_tile(rank: u32, own_keys: Keys, payloads: Payloads, ranks: Words, first_bit: u32, len: u32, whole: bool) {
    // Sorting the tile first makes neighbouring threads store to neighbouring places.
    let sorted = exchange_keys(rank, own_keys, ranks);
    var places: Words;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let digit = digit_of(sorted[k], first_bit);
        places[k] = digit_shifts[digit] + rank + k * THREADS;
        if whole | (rank + k * THREADS < len) {
            store_key(rank + k * THREADS, sorted[k], digit, places[k], len);
        }
    }

    var received: Payloads;
    /* @unroll */ for (var word = 0u; word < select(0u, PAYLOAD_WORDS, HAS_VALUES); word++) {
        received[word] = exchange(rank, payloads[word], ranks);
    }
    /* @unroll */ for (var k = 0u; k < PAYLOAD_ITEMS; k++) {
        var payload: Payload;
        /* @unroll */ for (var word = 0u; word < PAYLOAD_WORDS; word++) {
            payload[word] = received[word][k];
        }
        if whole | (rank + k * THREADS < len) {
            store_payload(places[k], payload);
        }
    }
}
