// A scan that starts afresh wherever the key changes.

// The entry points.
import package::engine::{emit::emit_spans, spans::total_spans};
// False where it would be unsafe, or slower than two passes.
@hook const HAS_SINGLE_PASS: bool;
@if(HAS_SINGLE_PASS) import package::engine::tree::single_pass;

// What fills the engine's hooks.
import package::by_key::keyed::{Loaded, carry_of, input_length, load};
import package::engine::scan_tile::{Fetched, emit_tile, fetch_tile, scanned_at};
import package::engine::segments::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import package::engine::segments::carry_none as seed;
// Whether the output is the input.
@hook const IN_PLACE: bool;
@if(!IN_PLACE) import package::engine::input::read_input;
@if(IN_PLACE) import package::engine::output::read_output as read_input;

import linker::scan_params;
import operator::empty;
import package::engine::output::write_output;

struct ScanParams {
    inclusive: u32,
}

fn store(i: u32, slot: u32) {
    let scanned = scanned_at(slot, scan_params().inclusive != 0u);
    var value = scanned.value;
    // Only an exclusive scan can be a segment behind, and only at a head.
    if scanned.heads != scanned_at(slot, true).heads {
        value = empty();
    }
    write_output(i, value);
}

fn finish(total: Carry) {}
