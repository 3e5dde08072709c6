// A tile's selected items pass through workgroup memory, so that neighbouring threads store neighbours.

import linker::output_len;
@if(PIECES > 1u) import linker::output_start;
import package::engine::tiles::TILE;
import result::{IS_ROW, Raw as RawOutput};
import workgroup::{THREADS, Thread, thread_rank};

// 1, or its words if it is an array of them. Whole ones would then be stored a word at a time, far apart.
@hook const PIECES: u32;
@if(PIECES == 1u) import package::engine::results::store_result;
@if(PIECES == 1u && !IS_ROW) import package::engine::results::output;

var<workgroup> packed: array<RawOutput, TILE>;

@if(PIECES > 1u) @group(0) @binding(1) var<storage, read_write> output: array<u32>;

// Stores piece `n` of the tile.
@if(PIECES == 1u) fn store_piece(place: u32, n: u32) { store_result(place, packed[n]); }
@if(PIECES > 1u) fn store_piece(place: u32, n: u32) { output[output_start() + place] = packed[n / PIECES][n % PIECES]; }

// Writes `count` items from `first` on to `place`, or as many as fit.
fn write_packed(thread: Thread, first: u32, count: u32, place: u32) {
    let start = min(place, output_len() / PIECES) * PIECES;
    for (var n = thread_rank(thread); n < min(count * PIECES, output_len() - start); n += THREADS) {
        store_piece(start + n, first * PIECES + n);
    }
}

// Writes the items before `middle` to one place, and those from there to `end` to another. There must be room.
fn write_in_two(thread: Thread, middle: u32, end: u32, places: vec2<u32>) {
    let shifts = (places - vec2(0u, middle)) * PIECES;
    if PIECES == 1u && end == TILE {
        /* @unroll */ for (var k = 0u; k < TILE / THREADS; k++) {
            let n = thread_rank(thread) + k * THREADS;
            store_piece(select(shifts.y, shifts.x, n < middle) + n, n);
        }
    } else {
        for (var n = thread_rank(thread); n < end * PIECES; n += THREADS) {
            store_piece(select(shifts.y, shifts.x, n < middle * PIECES) + n, n);
        }
    }
}
