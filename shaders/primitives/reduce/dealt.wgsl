// In place of engine/spans.wgsl, for an operator that commutes. The blocks are dealt round to the spans, since memory is
// quickest when all workgroups read close together.

import lanework::lib::grid::{Workgroup, workgroup_index};
import package::engine::{span_totals::set_span_total, totals::total_of_blocks_apart};
import package::engine::tiles::{BLOCK, block_count, input_length};
import workgroup::{THREADS, Thread, thread_rank};

// The most spans in an input.
@hook const SPANS: u32;

fn span_count() -> u32 {
    return min(block_count(), SPANS);
}

@compute @workgroup_size(THREADS)
fn total_spans(group: Workgroup, thread: Thread) {
    let index = workgroup_index(group);
    if index < span_count() {
        let total = total_of_blocks_apart(thread, index * BLOCK, input_length(), SPANS * BLOCK);
        if thread_rank(thread) == 0u {
            set_span_total(index, total);
        }
    }
}
