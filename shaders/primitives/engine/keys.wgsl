// Segments that end wherever the key's bits change.

import key::{Cell, PER_CELL, Raw as RawKey, differ, from_cell};
import linker::keys_start;
import package::engine::tiles::ITEMS;

// The keys that can be read: one more than the items, if those are a chunk that the input goes on from.
@hook fn key_count() -> u32;

@group(0) @binding(2) var<storage> keys: array<Cell>;

// A run's keys, and the next.
alias Keys = array<RawKey, ITEMS + 1u>;

fn load_keys(first: u32) -> Keys {
    var own: Keys;
    /* @unroll */ for (var k = 0u; k < ITEMS + 1u; k++) {
        let at = keys_start() + min(first + k, key_count() - 1u);
        own[k] = from_cell(keys[at / PER_CELL], at);
    }
    return own;
}

fn ends_of(own: Keys, first: u32) -> u32 {
    let last = key_count() - 1u - first;
    var ends = select(0u, 1u << last, last < ITEMS);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        ends |= select(0u, 1u << k, differ(own[k], own[k + 1u]));
    }
    return ends;
}
