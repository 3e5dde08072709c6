// Combines all the items: each span by `total_spans`, and then the spans.

// The first entry point.
import package::engine::spans::total_spans;

// What fills the engine's hooks.
import operator::{
    TALLY_WORDS as CARRY_WORDS, Tally as Carry, empty as carry_none, join as carry_join,
    tally_from_words as carry_from_words, tally_to_words as carry_to_words,
};
import package::engine::input::read_input as read_item;
import package::engine::values::{input_length, seed};

import package::engine::{output::write_output, span_totals::after_spans, spans::{blocks_per_span, span_count}, values::relay};
import package::engine::{tiles::BLOCK, totals::{total_of_blocks_apart, total_of_items}};
import workgroup::{THREADS, Thread, thread_rank};

// Whether the operator commutes.
@hook const IN_ANY_ORDER: bool;

// Whether the blocks are dealt round to the spans, since memory is quickest when all read close together. A wider
// tally is held up by its own work, and was slower so.
const DEALS_BLOCKS = IN_ANY_ORDER && CARRY_WORDS == 1u;

@if(!DEALS_BLOCKS) fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    return total_of_items(thread, first, end);
}

@if(DEALS_BLOCKS) fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    return total_of_blocks_apart(thread, first / blocks_per_span(), input_length(), span_count() * BLOCK);
}

// One workgroup. An input of one span needs no pass before this one.
@compute @workgroup_size(THREADS)
fn finish_reduce(thread: Thread) {
    var total: Carry;
    if span_count() == 1u {
        total = total_of_items(thread, 0u, input_length());
        total = carry_join(seed(), total);
    } else {
        total = after_spans(thread, seed(), span_count());
    }
    if thread_rank(thread) == 0u {
        write_output(0u, total);
        relay(total);
    }
}
