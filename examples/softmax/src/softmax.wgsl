// The softmax of each row, by one workgroup. Taking the row's greatest from every item first keeps
// `exp` from overflowing.

import item::{Raw, Type as Item, pack, unpack};
import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{grid_len, input_start, output_start, params};
import row_max::{combine as greater_of, reduce as greatest_in_row};
import row_sum::reduce as sum_of_row;
import workgroup::{THREADS, Thread, thread_rank};

struct Params {
    width: u32,
}

@group(0) @binding(0) var<storage> input: array<Raw>;
@group(0) @binding(1) var<storage, read_write> output: array<Raw>;

fn item_at(i: u32) -> f32 {
    return f32(unpack(input[input_start() + i]));
}

@compute @workgroup_size(THREADS)
fn softmax(group: Workgroup, thread: Thread) {
    // A row that a GPU length cuts short is left out.
    if workgroup_index(group) >= grid_len() / params().width {
        return;
    }
    let start = workgroup_index(group) * params().width;
    let end = start + params().width;
    let first = start + thread_rank(thread);

    var greatest = item_at(start);
    for (var i = first; i < end; i += THREADS) {
        greatest = greater_of(greatest, item_at(i));
    }
    greatest = greatest_in_row(thread, greatest);

    var sum = 0.0;
    for (var i = first; i < end; i += THREADS) {
        sum += exp(item_at(i) - greatest);
    }
    sum = sum_of_row(thread, sum);

    for (var i = first; i < end; i += THREADS) {
        output[output_start() + i] = pack(Item(exp(item_at(i) - greatest) / sum));
    }
}
