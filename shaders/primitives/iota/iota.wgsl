// Writes an arithmetic sequence. With a step of 0 it also clears other primitives' counters.

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{grid_len, output_start, params};
import workgroup::THREADS;

// The items that a thread holds at a time.
@hook const ITEMS: u32;

struct Params {
    first: u32,
    step: u32,
}

@group(0) @binding(0) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(THREADS)
fn iota(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = (workgroup_index(group) * ITEMS + k) * THREADS + rank;
        if i < grid_len() {
            output[output_start() + i] = params().first + i * params().step;
        }
    }
}
