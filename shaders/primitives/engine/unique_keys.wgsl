// The key of each run, as it is bound. It is stored as results.wgsl stores a result.

import key::{IS_PACKED, PER_CELL, Raw, SharedCell};
@if(IS_PACKED) import key::in_word;
import linker::{unique_keys_len, unique_keys_start};

@group(0) @binding(4) var<storage, read_write> unique_keys: array<SharedCell>;

@if(!IS_PACKED) fn store_key(at: u32, raw: Raw) {
    unique_keys[at] = raw;
}

@if(IS_PACKED) fn store_key(at: u32, raw: Raw) {
    atomicAnd(&unique_keys[at / PER_CELL].word, ~in_word(~0u, at));
    atomicOr(&unique_keys[at / PER_CELL].word, in_word(raw, at));
}

// Unless there is no room for it.
fn write_unique_key(run: u32, raw: Raw) {
    if run < unique_keys_len() {
        store_key(unique_keys_start() + run, raw);
    }
}
