// Combines all the items: each span by `total_spans`, and then the spans.

// Whether the operator commutes.
@hook const IN_ANY_ORDER: bool;
// A wider tally is held up by its own work, and is slower when they are dealt.
const DEALS_BLOCKS = IN_ANY_ORDER && CARRY_WORDS == 1u;

// The first entry point.
@if(DEALS_BLOCKS) import package::reduce::dealt::{span_count, total_spans};
@if(!DEALS_BLOCKS) import package::engine::spans::{span_count, total_spans};

// What fills the engine's hooks.
import operator::{
    TALLY_WORDS as CARRY_WORDS, Tally as Carry, empty as carry_none, join as carry_join,
    tally_from_words as carry_from_words, tally_to_words as carry_to_words,
};
import package::engine::input::read_input as read_item;
import package::engine::totals::total_of_items as total_of;
import package::engine::values::{input_length, seed};

import package::engine::{output::write_output, span_totals::after_spans, tiles::is_lone, values::relay};
import workgroup::{THREADS, Thread, thread_rank};

// The most spans in an input.
@hook const SPANS: u32;

// One workgroup. An input of one span needs no pass before this one.
@compute @workgroup_size(THREADS)
fn finish_reduce(thread: Thread) {
    var total: Carry;
    if is_lone() || SPANS == 1u {
        total = total_of(thread, 0u, input_length());
        total = carry_join(seed(), total);
    } else {
        total = after_spans(thread, seed(), span_count());
    }
    if thread_rank(thread) == 0u {
        write_output(0u, total);
        relay(total);
    }
}
