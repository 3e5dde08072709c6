// The first of two passes in which no workgroup depends on another. The input is cut into at most
// `SPANS` spans of whole blocks, by its length alone, and each workgroup totals one.

import lanework::lib::grid::{Workgroup, workgroup_index};
import lanework::workgroup::carry::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import lanework::workgroup::scan::reduce as workgroup_reduce;
import linker::span_totals_start;
import package::engine::tiles::{BLOCK, block_count, input_length, seed};
import package::engine::totals::{IN_TURN, total_of};
import workgroup::{THREADS, Thread, thread_rank};

// The most spans in an input.
@hook const SPANS: u32;
// How many totals a thread loads before it joins them.
@hook const SPANS_AT_ONCE: u32;

@group(0) @binding(6) var<storage, read_write> span_totals: array<u32>;

struct Span {
    first: u32,
    end: u32,
}

fn blocks_per_span() -> u32 {
    return (block_count() + SPANS - 1u) / SPANS;
}

fn span_count() -> u32 {
    return (block_count() + blocks_per_span() - 1u) / blocks_per_span();
}

fn span_at(index: u32) -> Span {
    let size = blocks_per_span() * BLOCK;
    return Span(index * size, min((index + 1u) * size, input_length()));
}

fn span_total(span: u32) -> Carry {
    var words: array<u32, CARRY_WORDS>;
    /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
        words[k] = span_totals[span_totals_start() + span * CARRY_WORDS + k];
    }
    return carry_from_words(words);
}

// All that lies before span `count`, in order.
@if(!IN_TURN) fn total_before(thread: Thread, count: u32) -> Carry {
    let each = (count + THREADS - 1u) / THREADS;
    var share = carry_none();
    for (var done = 0u; done < each; done += SPANS_AT_ONCE) {
        let first = thread_rank(thread) * each + done;
        var totals: array<Carry, SPANS_AT_ONCE>;
        /* @unroll */ for (var k = 0u; k < SPANS_AT_ONCE; k++) {
            totals[k] = span_total(min(first + k, count - 1u));
        }
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < SPANS_AT_ONCE; k++) {
            if (done + k < each) & (first + k < count) {
                share = carry_join(share, totals[k]);
            }
        }
    }
    let spans = workgroup_reduce(thread, share);
    return carry_join(seed(), spans);
}

@if(IN_TURN) fn total_before(thread: Thread, count: u32) -> Carry {
    var total = seed();
    for (var span = 0u; span < count; span++) {
        total = carry_join(total, span_total(span));
    }
    return total;
}

@compute @workgroup_size(THREADS)
fn total_spans(group: Workgroup, thread: Thread) {
    if workgroup_index(group) >= span_count() {
        return;
    }
    // Backwards, so that the start of the input is still in the cache when the second pass begins.
    let index = span_count() - 1u - workgroup_index(group);
    let span = span_at(index);
    let words = carry_to_words(total_of(thread, span.first, span.end));
    if thread_rank(thread) == 0u {
        /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
            span_totals[span_totals_start() + index * CARRY_WORDS + k] = words[k];
        }
    }
}
