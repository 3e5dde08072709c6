// Moves elements that are not whole words. Neighbours share a word, so each byte is set atomically.

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<atomic<u32>>;

// One more than the element's index in `input`, so that `Moved()` can be an element of zeros.
alias Moved = u32;

fn read_element(i: u32) -> Moved {
    return i + 1u;
}

fn write_element(i: u32, moved: Moved) {
    for (var k = 0u; k < ELEMENT_BYTES; k++) {
        let origin = (max(moved, 1u) - 1u) * ELEMENT_BYTES + k;
        let byte = extractBits(input[input_start() + origin / 4u], origin % 4u * 8u, 8u);
        let place = i * ELEMENT_BYTES + k;
        let word = output_start() + place / 4u;
        atomicAnd(&output[word], ~(0xffu << (place % 4u * 8u)));
        atomicOr(&output[word], select(byte, 0u, moved == 0u) << (place % 4u * 8u));
    }
}
