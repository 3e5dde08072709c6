// A scan that starts afresh wherever the key changes.

// The entry points. Each way has a shape of its own, and so a program.
@hook const IS_SINGLE_PASS: bool;
@if(IS_SINGLE_PASS) import package::engine::single_pass::single_pass;
@if(!IS_SINGLE_PASS) import package::engine::{emit::emit_spans, spans::total_spans};

// What fills those of the engine's hooks that this file does not.
import package::engine::blocks::total_of_blocks as total_of;
import package::engine::segment_runs::{Loaded, Run, carry_of, load_run, run_of};
import package::engine::segments::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import package::engine::resume::{hand_on as finish, seed};
import package::engine::keys::{Keys as Evidence, ends_of, load_keys as load_evidence};
// Whether the output is the input.
@hook const IN_PLACE: bool;
@if(!IN_PLACE) import package::engine::input::read_input as read_item;
@if(IN_PLACE) import package::engine::results::load_result as read_item;

import linker::{grid_len, items_len, scan_params};
import package::engine::{blocks::Tile, resume::chunk_length, segment_runs::emit_scan};
import workgroup::Thread;

struct ScanParams {
    inclusive: u32,
}

fn key_count() -> u32 {
    return min(grid_len(), items_len());
}

fn input_length() -> u32 {
    return chunk_length(key_count());
}

fn emit_tile(thread: Thread, first: u32, tile: Tile, before: Carry) -> Carry {
    return emit_scan(thread, first, tile, before, 0u, input_length(), scan_params().inclusive != 0u);
}
