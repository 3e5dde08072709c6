// Every buffer that a pass may bind. It is linked once, as the module `memory`.

import complex::Complex;
import item::{Cell, IS_INDEX, PER_CELL as ITEMS_PER_CELL, Type as Item, from_cell, unpack};
import linker::{batch_params, input_start, output_start};
import result::{IS_PACKED, PER_CELL, SharedCell, Type as Result, pack};
@if(IS_PACKED) import result::in_word;

// One buffer cannot be bound both to read and to write, so work in place reads where it writes.
@hook const IN_PLACE: bool;

struct BatchParams {
    // The transforms of the call that come before those that are bound.
    earlier: u32,
    zero: u32,
}

fn earlier_transforms() -> u32 {
    return batch_params().earlier;
}

// No compiler can tell that it is.
fn hidden_zero() -> u32 {
    return batch_params().zero;
}

// The caller's.
@group(0) @binding(0) var<storage> input: array<Cell>;
@group(0) @binding(1) var<storage, read_write> output: array<SharedCell>;

// Scratch.
@group(0) @binding(2) var<storage> source: array<Complex>;
@group(0) @binding(3) var<storage, read_write> destination: array<Complex>;
@group(0) @binding(4) var<storage> even_half: array<Complex>;

// Tables.
@group(0) @binding(5) var<storage> roots: array<Complex>;
@group(0) @binding(6) var<storage> chirp: array<Complex>;
@group(0) @binding(7) var<storage> chirp_spectrum: array<Complex>;

@if(!IN_PLACE) fn read_source(i: u32) -> Complex { return source[i]; }
@if(IN_PLACE) fn read_source(i: u32) -> Complex { return destination[i]; }

// `origin` is the index, in the caller's input, of what is bound.
@if(IS_INDEX) fn read_item(i: u32, origin: u32) -> Item { return origin + i; }
@if(IN_PLACE && !IS_INDEX) fn read_item(i: u32, origin: u32) -> Item { return unpack(output[output_start() + i]); }

@if(!IN_PLACE && !IS_INDEX) fn read_item(i: u32, origin: u32) -> Item {
    let at = input_start() + i;
    return unpack(from_cell(input[at / ITEMS_PER_CELL], at));
}

@if(!IS_PACKED) fn write_result(i: u32, own: Result) {
    output[output_start() + i] = pack(own);
}

// Other threads may be writing the rest of the word.
@if(IS_PACKED) fn write_result(i: u32, own: Result) {
    let at = output_start() + i;
    atomicAnd(&output[at / PER_CELL].word, ~in_word(~0u, at));
    atomicOr(&output[at / PER_CELL].word, in_word(pack(own), at));
}
