// A tile's selected items pass through workgroup memory, so that neighbouring threads store neighbours.

import linker::{output_len, output_start};
import package::engine::tiles::TILE;
import workgroup::{THREADS, Thread, thread_rank};

// What is written for an item.
@hook alias RawOutput;
// 1, or its words if it is an array of them. Whole ones would then be stored a word at a time, far apart.
@hook const PIECES: u32;

var<workgroup> packed: array<RawOutput, TILE>;

@group(0) @binding(1) var<storage, read_write> output: array<Piece>;

@if(PIECES == 1u) alias Piece = RawOutput;
@if(PIECES == 1u) fn packed_piece(n: u32) -> Piece { return packed[n]; }
@if(PIECES > 1u) alias Piece = u32;
@if(PIECES > 1u) fn packed_piece(n: u32) -> Piece { return packed[n / PIECES][n % PIECES]; }

// Writes `count` items from `first` on to `place`, or as many as fit.
fn write_packed(thread: Thread, first: u32, count: u32, place: u32) {
    let start = min(place, output_len() / PIECES) * PIECES;
    for (var n = thread_rank(thread); n < min(count * PIECES, output_len() - start); n += THREADS) {
        output[output_start() + start + n] = packed_piece(first * PIECES + n);
    }
}

// Writes the items before `middle` to one place, and those from there to `end` to another. There must be room.
fn write_in_two(thread: Thread, middle: u32, end: u32, places: vec2<u32>) {
    let shifts = output_start() + (places - vec2(0u, middle)) * PIECES;
    if PIECES == 1u && end == TILE {
        /* @unroll */ for (var k = 0u; k < TILE / THREADS; k++) {
            let n = thread_rank(thread) + k * THREADS;
            output[select(shifts.y, shifts.x, n < middle) + n] = packed_piece(n);
        }
    } else {
        for (var n = thread_rank(thread); n < end * PIECES; n += THREADS) {
            output[select(shifts.y, shifts.x, n < middle * PIECES) + n] = packed_piece(n);
        }
    }
}
