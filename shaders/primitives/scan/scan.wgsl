// Gives each item the combination of all those before it.

// The entry points.
import package::engine::{emit::emit_spans, spans::total_spans};
// False where it would be unsafe, or slower than two passes.
@hook const HAS_SINGLE_PASS: bool;
@if(HAS_SINGLE_PASS) import package::engine::tree::single_pass;

// What fills the engine's hooks.
import operator::{
    TALLY_WORDS as CARRY_WORDS, Tally as Carry, empty as carry_none, join as carry_join,
    tally_from_words as carry_from_words, tally_to_words as carry_to_words,
};
import package::engine::scan_tile::{Fetched, emit_tile, fetch_tile, scanned_at};
import package::engine::values::{Loaded, carry_of, input_length, seed};
// Whether the output is the input.
@hook const IN_PLACE: bool;
@if(!IN_PLACE) import package::engine::input::read_input as load;
@if(IN_PLACE) import package::engine::output::read_output as load;

import linker::{grid_len, scan_params, total_len, total_start};
import operator::RawValue;
import package::engine::{input::caller_index, output::write_output, values::relay};

struct ScanParams {
    inclusive: u32,
    // Whether the total follows the last item in the output.
    appends_total: u32,
}

@group(0) @binding(3) var<storage, read_write> total: array<RawValue>;

fn store(i: u32, slot: u32) {
    write_output(i, scanned_at(slot, scan_params().inclusive != 0u));
}

fn finish(carry: Carry) {
    relay(carry);
    if total_len() != 0u {
        total[total_start()] = operator::store(carry);
    }
    // The grid's length reaches one item past the chunk, to show whether the input goes on.
    let ends_here = grid_len() == input_length() && (grid_len() > 0u || caller_index(0u) == 0u);
    if scan_params().appends_total != 0u && ends_here {
        write_output(input_length(), carry);
    }
}
