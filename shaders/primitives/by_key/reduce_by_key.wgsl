// The total of each run of equal keys. Each head writes its own key, and the total of the run that it ends.

// The entry points.
import package::engine::{emit::emit_spans, spans::total_spans};
// False where it would be unsafe, or slower than two passes.
@hook const HAS_SINGLE_PASS: bool;
@if(HAS_SINGLE_PASS) import package::engine::tree::single_pass;

// What fills the engine's hooks.
import package::by_key::keyed::{Loaded, carry_of, input_length, load};
import package::engine::input::read_input;
import package::engine::scan_tile::{Fetched, emit_tile, fetch_tile, scanned_at};
import package::engine::segments::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import package::engine::segments::carry_none as seed;

import key::Raw as RawKey;
import linker::{count_start, keys_start, output_len, unique_keys_len, unique_keys_start};
import package::by_key::keyed::keys;
import package::engine::output::{output, write_output};

@group(0) @binding(3) var<storage, read_write> count: array<u32>;
@group(0) @binding(4) var<storage, read_write> unique_keys: array<RawKey>;

// Before the first head there is no run: `heads - 1` wraps, and fails the bound.
fn store_total(run: Carry) {
    if run.heads - 1u < output_len() {
        write_output(run.heads - 1u, run.value);
    }
}

fn store(i: u32, slot: u32) {
    let before = scanned_at(slot, false);
    if scanned_at(slot, true).heads != before.heads {
        store_total(before);
        if before.heads < unique_keys_len() {
            unique_keys[unique_keys_start() + before.heads] = keys[keys_start() + i];
        }
    }
}

fn finish(total: Carry) {
    store_total(total);
    count[count_start()] = total.heads;
}
