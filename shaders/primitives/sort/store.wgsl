// Stores each key of a sorted tile in its place, and its value after it.

import key::Type as Key;
import package::sort::digits::DIGITS;
import package::sort::exchange::{Route, exchange_payloads};
import package::sort::keys::{IS_PACKED, write_key};
@if(IS_PACKED) import package::sort::keys::{KEYS_A_WORD, KEY_BITS, place_in_word, write_packed_keys};
import package::sort::payload::{PAYLOAD_WORDS, Payload, store_payload};
import package::sort::tile::{ITEMS, Keys, PAYLOAD_ITEMS, Payloads, TILE, Words, cells};
import workgroup::THREADS;

// What to add to a key's rank in the tile to get its place in the output, by digit.
var<workgroup> digit_shifts: array<u32, DIGITS>;
// The ranks at which each digit begins and ends, in the low and the high half.
@if(IS_PACKED) var<workgroup> digit_runs: array<u32, DIGITS>;

// A thread's keys once they have been exchanged, and the route that they took.
struct Sorted {
    keys: Keys,
    digits: Words,
    route: Route,
}

// The `count` keys of this digit have the ranks from `start` on, and go to the places from `place` on.
@if(!IS_PACKED) fn aim_digit(digit: u32, start: u32, count: u32, place: u32) {
    digit_shifts[digit] = place - start;
}

@if(IS_PACKED) fn aim_digit(digit: u32, start: u32, count: u32, place: u32) {
    digit_shifts[digit] = place - start;
    digit_runs[digit] = start | ((start + count) << 16u);
}

@if(!IS_PACKED) fn store_key(rank: u32, key: Key, digit: u32, place: u32, len: u32) {
    write_key(place, key);
}

// The first key of a word takes along those that follow it on the stage, which is in order and in one part.
@if(IS_PACKED) fn store_key(rank: u32, key: Key, digit: u32, place: u32, len: u32) {
    let run = digit_runs[digit];
    if (place_in_word(place) == 0u) | (rank == (run & 0xffffu)) {
        var packed = key;
        /* @unroll */ for (var next = 0u; next < KEYS_A_WORD - 1u; next++) {
            packed |= atomicLoad(&cells[min(rank + next + 1u, TILE - 1u)]) << ((next + 1u) * KEY_BITS);
        }
        write_packed_keys(place, packed, min(KEYS_A_WORD - place_in_word(place), min(run >> 16u, len) - rank));
    }
}

// Every digit must have been aimed. The tile's first `len` keys are real; see `step_to` for `whole`.
fn store_tile(rank: u32, sorted: Sorted, payloads: Payloads, len: u32, whole: bool) {
    var places: Words;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        places[k] = digit_shifts[sorted.digits[k]] + rank + k * THREADS;
        if whole | (rank + k * THREADS < len) {
            store_key(rank + k * THREADS, sorted.keys[k], sorted.digits[k], places[k], len);
        }
    }

    let received = exchange_payloads(payloads, sorted.route);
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
