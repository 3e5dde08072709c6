// A scan that starts afresh at each marker.

// The entry points.
import package::engine::{emit::emit_spans, spans::total_spans};
// False where it would be unsafe, or slower than two passes.
@hook const HAS_SINGLE_PASS: bool;
@if(HAS_SINGLE_PASS) import package::engine::tree::single_pass;

// What fills the engine's hooks.
import package::engine::scan_tile::{Fetched, emit_tile, fetch_tile, scanned_at};
import package::engine::segments::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import package::engine::segments::carry_none as seed;
import package::segmented::marked::{Loaded, carry_of, finish, input_length, load};
// Whether the output is the input.
@hook const IN_PLACE: bool;
@if(!IN_PLACE) import package::engine::input::read_input;
@if(IN_PLACE) import package::engine::output::read_output as read_input;

import linker::scan_params;
import package::engine::output::write_output;
import package::segmented::marked::{is_in_segment, item_count};

struct ScanParams {
    inclusive: u32,
}

fn store(position: u32, slot: u32) {
    let heads = scanned_at(slot, true).heads;
    let is_item = heads == scanned_at(slot, false).heads;
    let index = position - heads;
    if is_item & is_in_segment(heads) & (index < item_count()) {
        write_output(index, scanned_at(slot, scan_params().inclusive != 0u).value);
    }
}
