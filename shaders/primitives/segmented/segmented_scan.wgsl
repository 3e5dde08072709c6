// A scan that starts afresh at each cut.

// The entry points. Each way has a shape of its own, and so a program.
@hook const IS_SINGLE_PASS: bool;
@if(IS_SINGLE_PASS) import package::engine::single_pass::single_pass;
@if(!IS_SINGLE_PASS) import package::engine::{emit::emit_spans, spans::total_spans};

// What fills those of the engine's hooks that this file does not.
import package::engine::blocks::total_of_blocks as total_of;
import package::engine::segment_runs::{Loaded, Run, carry_of, load_run, run_of};
import package::engine::segments::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import package::engine::resume::{hand_on as finish, seed};
// Whether the output is the input.
@hook const IN_PLACE: bool;
@if(!IN_PLACE) import package::engine::input::read_input as read_item;
@if(IN_PLACE) import package::engine::results::load_result as read_item;

import linker::{grid_len, scan_params};
import package::engine::{blocks::Tile, resume::chunk_length, segment_runs::emit_scan, tiles::items_from_bit};
import workgroup::Thread;

// The items in a run.
@hook const ITEMS: u32;

struct ScanParams {
    inclusive: u32,
}

// From mark_cuts.wgsl.
@group(0) @binding(2) var<storage> marks: array<u32>;
@group(0) @binding(3) var<uniform> bounds: vec2<u32>;

alias Evidence = vec2<u32>;

fn input_length() -> u32 {
    return chunk_length(grid_len());
}

// An item is an end if there is a cut before the next.
fn load_evidence(first: u32) -> Evidence {
    let words = min(vec2(first + 1u, first + 33u), vec2(input_length())) / 32u;
    return vec2(marks[words.x], marks[words.y]);
}

fn ends_of(words: Evidence, first: u32) -> u32 {
    return items_from_bit(first + 1u, words.x, words.y);
}

fn emit_tile(thread: Thread, first: u32, tile: Tile, before: Carry) -> Carry {
    return emit_scan(thread, first, tile, before, bounds.x, bounds.y, scan_params().inclusive != 0u);
}
