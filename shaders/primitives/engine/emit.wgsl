// The second pass over the spans. For an input of one span it is the only pass.

import lanework::lib::grid::{Workgroup, workgroup_index};
import lanework::workgroup::carry::Carry;
import package::engine::blocks::{Loaded, emit_tile, hold_tile, load_run, run_of};
import package::engine::{collective::IN_TURN, span_totals::after_spans, spans::{span_at, span_count}};
import package::engine::tiles::{TILE, input_length, run_start};
import workgroup::{THREADS, Thread, thread_rank};

// What comes before the input.
@hook fn seed() -> Carry;
// Called once, by one thread.
@hook fn finish(total: Carry);

fn emit_span(thread: Thread, index: u32) {
    let span = span_at(index);
    // Each tile is loaded during the one before, unless a second place that loads would be slow to compile.
    var next: Loaded;
    if !IN_TURN {
        next = load_run(run_start(thread, span.first));
    }
    var carry = seed();
    if index > 0u {
        carry = after_spans(thread, carry, index);
    }
    for (var first = span.first; first < span.end; first += TILE) {
        if IN_TURN {
            next = load_run(run_start(thread, first));
        }
        let run = run_of(next, run_start(thread, first));
        if !IN_TURN && first + TILE < span.end {
            next = load_run(run_start(thread, first + TILE));
        }
        carry = emit_tile(thread, first, hold_tile(thread, run), carry);
    }
    if span.end == input_length() && thread_rank(thread) == 0u {
        finish(carry);
    }
}

@compute @workgroup_size(THREADS)
fn emit_spans(group: Workgroup, thread: Thread) {
    if workgroup_index(group) < span_count() {
        emit_span(thread, workgroup_index(group));
    }
}
