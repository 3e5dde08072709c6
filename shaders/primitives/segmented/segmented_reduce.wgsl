// Each marker writes the total of the segment that it ends.

// The entry points.
import package::engine::{emit::emit_spans, spans::total_spans};
// False where it would be unsafe, or slower than two passes.
@hook const HAS_SINGLE_PASS: bool;
@if(HAS_SINGLE_PASS) import package::engine::tree::single_pass;

// What fills the engine's hooks.
import package::engine::input::read_input;
import package::engine::scan_tile::{Fetched, emit_tile, fetch_tile, scanned_at};
import package::engine::segments::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import package::engine::segments::carry_none as seed;
import package::segmented::marked::{Loaded, carry_of, finish, input_length, load};

import package::engine::output::write_output;
import package::segmented::marked::is_in_segment;

fn store(position: u32, slot: u32) {
    let before = scanned_at(slot, false);
    if (scanned_at(slot, true).heads != before.heads) & is_in_segment(before.heads) {
        write_output(before.heads - 1u, before.value);
    }
}
