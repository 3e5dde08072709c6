// The first of two passes in which no workgroup depends on another. The input is cut into at most
// `SPANS` spans of whole blocks, by its length alone, and each workgroup totals one.

import lanework::lib::grid::{Workgroup, workgroup_index};
import lanework::workgroup::carry::Carry;
import package::engine::span_totals::set_span_total;
import package::engine::tiles::{BLOCK, LONE_BLOCKS, block_count, input_length, is_lone};
import workgroup::{THREADS, Thread, thread_rank};

// The most spans in an input.
@hook const SPANS: u32;
// The carry of the items from `first`, where a block begins, to `end`.
@hook fn total_of(thread: Thread, first: u32, end: u32) -> Carry;

struct Span {
    first: u32,
    end: u32,
}

fn blocks_per_span() -> u32 {
    return select((block_count() + SPANS - 1u) / SPANS, LONE_BLOCKS, is_lone());
}

fn span_count() -> u32 {
    var spans = select(block_count(), 1u, is_lone());
    // A small input's time is all latency, so it is spared the division.
    if spans > SPANS {
        spans = (spans + blocks_per_span() - 1u) / blocks_per_span();
    }
    return spans;
}

fn span_at(index: u32) -> Span {
    let size = blocks_per_span() * BLOCK;
    return Span(index * size, min((index + 1u) * size, input_length()));
}

@compute @workgroup_size(THREADS)
fn total_spans(group: Workgroup, thread: Thread) {
    if workgroup_index(group) >= span_count() {
        return;
    }
    // Backwards, so that the start of the input is still in the cache when the second pass begins.
    let index = span_count() - 1u - workgroup_index(group);
    let span = span_at(index);
    let total = total_of(thread, span.first, span.end);
    if thread_rank(thread) == 0u {
        set_span_total(index, total);
    }
}
