// Reads and writes elements of any size, bit for bit. `Moved()` is an element of zeros.

import linker::{input_start, output_start};

// Whether a buffer can be bound as an array of them. Then the module `moved` is their type.
@hook const IS_BINDABLE: bool;
@if(IS_BINDABLE) import moved::Raw as Moved;
// Otherwise, their size.
@if(!IS_BINDABLE) @hook const ELEMENT_BYTES: u32;

@if(IS_BINDABLE) @group(0) @binding(0) var<storage> input: array<Moved>;
@if(IS_BINDABLE) @group(0) @binding(1) var<storage, read_write> output: array<Moved>;

@if(IS_BINDABLE) fn read_element(i: u32) -> Moved {
    return input[input_start() + i];
}

@if(IS_BINDABLE) fn write_element(i: u32, moved: Moved) {
    output[output_start() + i] = moved;
}

// Other elements share words with their neighbours, so each byte is set atomically.
@if(!IS_BINDABLE) @group(0) @binding(0) var<storage> input: array<u32>;
@if(!IS_BINDABLE) @group(0) @binding(1) var<storage, read_write> output: array<atomic<u32>>;

// One more than the element's index in `input`, so that `Moved()` can be an element of zeros.
@if(!IS_BINDABLE) alias Moved = u32;

@if(!IS_BINDABLE) fn read_element(i: u32) -> Moved {
    return i + 1u;
}

@if(!IS_BINDABLE) fn write_element(i: u32, moved: Moved) {
    for (var k = 0u; k < ELEMENT_BYTES; k++) {
        let origin = (max(moved, 1u) - 1u) * ELEMENT_BYTES + k;
        let byte = extractBits(input[input_start() + origin / 4u], origin % 4u * 8u, 8u);
        let place = i * ELEMENT_BYTES + k;
        let word = output_start() + place / 4u;
        atomicAnd(&output[word], ~(0xffu << (place % 4u * 8u)));
        atomicOr(&output[word], select(byte, 0u, moved == 0u) << (place % 4u * 8u));
    }
}
