// What a primitive writes, as it is bound.

import linker::output_len;
@if(!IS_ROW) import linker::output_start;
import result::{Cell, IS_PACKED, IS_ROW, PER_CELL, Raw, SharedCell, from_cell};
@if(IS_PACKED) import result::in_word;

@if(!IS_ROW) @group(0) @binding(1) var<storage, read_write> output: array<SharedCell>;

// The host binds a table as it does any other output, and here that is only a length.
@if(IS_ROW) fn store_result(i: u32, raw: Raw) {
    _ = output_len();
    written::write_row(i, result::unpack(raw));
}

@if(!IS_PACKED && !IS_ROW) fn store_result(i: u32, raw: Raw) {
    output[output_start() + i] = raw;
}

// One buffer cannot be bound both to read and to write, so work in place reads its output.
@if(!IS_PACKED) fn load_result(i: u32) -> Raw {
    return output[output_start() + i];
}

// Other threads may be writing the rest of the word.
@if(IS_PACKED) fn store_result(i: u32, raw: Raw) {
    let at = output_start() + i;
    atomicAnd(&output[at / PER_CELL].word, ~in_word(~0u, at));
    atomicOr(&output[at / PER_CELL].word, in_word(raw, at));
}

@if(IS_PACKED) fn load_result(i: u32) -> Raw {
    let at = output_start() + i;
    return from_cell(Cell(atomicLoad(&output[at / PER_CELL].word)), at);
}
