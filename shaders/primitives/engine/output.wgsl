// The results of an operator, as they are bound.

import linker::output_start;
import operator::{RawValue, Tally, store};

@group(0) @binding(1) var<storage, read_write> output: array<RawValue>;

fn write_output(i: u32, tally: Tally) {
    output[output_start() + i] = store(tally);
}

// One buffer cannot be bound both to read and to write, so work in place reads its output.
fn read_output(i: u32) -> RawValue {
    return output[output_start() + i];
}
