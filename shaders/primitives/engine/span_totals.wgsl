// A carry for each span of the input, which one dispatch leaves for the next.

import lanework::workgroup::carry::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import linker::span_totals_start;
import package::engine::collective::{IN_TURN, workgroup_reduce};
import workgroup::{THREADS, Thread, thread_rank};

// How many totals a thread loads before it joins them.
@hook const SPANS_AT_ONCE: u32;

@group(0) @binding(6) var<storage, read_write> span_totals: array<u32>;

fn span_total(span: u32) -> Carry {
    var words: array<u32, CARRY_WORDS>;
    /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
        words[k] = span_totals[span_totals_start() + span * CARRY_WORDS + k];
    }
    return carry_from_words(words);
}

fn set_span_total(span: u32, total: Carry) {
    let words = carry_to_words(total);
    /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
        span_totals[span_totals_start() + span * CARRY_WORDS + k] = words[k];
    }
}

// `start`, and then the first `count` spans.
@if(!IN_TURN) fn after_spans(thread: Thread, start: Carry, count: u32) -> Carry {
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
    return carry_join(start, workgroup_reduce(thread, share));
}

@if(IN_TURN) fn after_spans(thread: Thread, start: Carry, count: u32) -> Carry {
    var total = start;
    for (var span = 0u; span < count; span++) {
        total = carry_join(total, span_total(span));
    }
    return total;
}
