// Gives each item the combination of all those before it.

// The entry points. Each way has a shape of its own, and so a program.
@hook const IS_SINGLE_PASS: bool;
@if(IS_SINGLE_PASS) import package::engine::single_pass::single_pass;
@if(!IS_SINGLE_PASS) import package::engine::{emit::emit_spans, spans::total_spans};

// What fills those of the engine's hooks that this file does not.
import operator::{
    TALLY_WORDS as CARRY_WORDS, Tally as Carry, empty as carry_none, join as carry_join,
    tally_from_words as carry_from_words, tally_to_words as carry_to_words,
};
import package::engine::{items::{Items as Loaded, load_items as load_run}, mapped::Tallies as Run};
import package::engine::values::{input_length, seed};
// Whether the output is the input.
@hook const IN_PLACE: bool;
@if(!IN_PLACE) import package::engine::input::read_input as read_item;
@if(IN_PLACE) import package::engine::results::load_result as read_item;
// Whether the operator commutes.
@hook const IN_ANY_ORDER: bool;
@if(IN_ANY_ORDER) import package::engine::totals::total_of_items as total_of;
@if(!IN_ANY_ORDER) import package::engine::blocks::total_of_blocks as total_of;

import linker::{grid_len, scan_params, total_len, total_start};
import package::engine::{blocks::Tile, input::caller_index, mapped::tallies_of, output::write_output, values::relay};
import package::engine::stage::{stage_scan, staged, write_scan};
import package::engine::tiles::TILE;
import result::{IS_PACKED, PER_CELL, SharedCell};
@if(IS_PACKED) import result::in_word;
import workgroup::Thread;

// The items in a run.
@hook const ITEMS: u32;

struct ScanParams {
    inclusive: u32,
    // Whether the total follows the last item in the output.
    appends_total: u32,
}

@group(0) @binding(3) var<storage, read_write> total: array<SharedCell>;

// A run is kept as its own inclusive scan. What it has past the end of the input reaches no result.
fn run_of(loaded: Loaded, first: u32) -> Run {
    var run = tallies_of(loaded, first, caller_index(0u));
    /* @unroll */ for (var k = 0u; k < ITEMS - 1u; k++) {
        run[k + 1u] = carry_join(run[k], run[k + 1u]);
    }
    return run;
}

fn carry_of(run: Run) -> Carry {
    return run[ITEMS - 1u];
}

fn emit_tile(thread: Thread, first: u32, tile: Tile, before: Carry) -> Carry {
    let before_run = carry_join(before, tile.runs.before);
    var after: Run;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        after[k] = carry_join(before_run, tile.run[k]);
    }
    stage_scan(thread, before, after);
    write_scan(thread, first, 0u, input_length(), scan_params().inclusive != 0u);
    // Not `runs.total`, which floats round otherwise. A total is the last result, bit for bit.
    return staged[min(input_length() - first, TILE)];
}

@if(!IS_PACKED) fn store_total(at: u32, carry: Carry) {
    total[at] = operator::store(carry);
}

@if(IS_PACKED) fn store_total(at: u32, carry: Carry) {
    atomicAnd(&total[at / PER_CELL].word, ~in_word(~0u, at));
    atomicOr(&total[at / PER_CELL].word, in_word(operator::store(carry), at));
}

fn finish(carry: Carry) {
    relay(carry);
    if total_len() != 0u {
        store_total(total_start(), carry);
    }
    // The grid's length reaches one item past the chunk, to show whether the input goes on.
    let ends_here = grid_len() == input_length() && (grid_len() > 0u || caller_index(0u) == 0u);
    if scan_params().appends_total != 0u && ends_here {
        write_output(input_length(), carry);
    }
}
