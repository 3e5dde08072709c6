// Moves elements that a buffer can hold as they are. `Moved()` is an element of zeros.

@group(0) @binding(0) var<storage> input: array<Moved>;
@group(0) @binding(1) var<storage, read_write> output: array<Moved>;

fn read_element(i: u32) -> Moved {
    return input[input_start() + i];
}

fn write_element(i: u32, moved: Moved) {
    output[output_start() + i] = moved;
}
