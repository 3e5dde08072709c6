// The total of each segment, in one read of the input. A workgroup takes a span of tiles, and writes
// the segments that end in it. The first of those may have begun earlier, so `join_spans` writes that.

// The other entry points.
import package::segmented::{narrow_rows::reduce_narrow_rows, path::find_corners};

// What fills the engine's hooks.
import package::engine::input::read_input as read_item;
import package::engine::segments::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import package::segmented::cuts::item_count as input_length;

import lanework::lib::grid::{Workgroup, workgroup_index};
import operator::{empty, join};
import package::engine::{collective::workgroup_scan, output::write_output};
import package::engine::span_totals::{after_spans, set_span_total, span_total};
import package::segmented::path::{Corner, corner_at, cuts_before, tile_count};
import package::segmented::reduce_tile::{base_of, load_tile, reduce_tile, total_before_cut};
import package::segmented::tile_cuts::{Cuts, clear_heads, cuts_from, cuts_of, load_cuts};
import workgroup::{THREADS, Thread, thread_rank};

// The most spans in an input.
@hook const SPANS: u32;
// The cuts that a thread takes at a time.
@hook const CUTS_AT_ONCE: u32;

fn tiles_per_span() -> u32 {
    return (tile_count() + SPANS - 1u) / SPANS;
}

fn span_count() -> u32 {
    return (tile_count() + tiles_per_span() - 1u) / tiles_per_span();
}

// After the spans' totals comes each one's first cut, with the span's items before it. That of the
// first span is cut 0, which ends no segment.
fn lead_of(span: u32) -> u32 {
    return span_count() + span;
}

// Writes the segments that end in a tile, but for the one at the span's `first_cut`.
fn write_totals(thread: Thread, span: u32, first_cut: u32, start: Corner, end: Corner, earliest: Cuts, by_rows: bool) {
    for (var first = start.cut + thread_rank(thread); first < end.cut; first += CUTS_AT_ONCE * THREADS) {
        let cuts = cuts_from(first, earliest, base_of(start.item), start, by_rows);
        /* @unroll */ for (var k = 0u; k < CUTS_AT_ONCE; k++) {
            let cut = first + k * THREADS;
            if cut < end.cut {
                let total = total_before_cut(cuts[k]);
                if k == 0u && cut == first_cut {
                    set_span_total(lead_of(span), Carry(cut, total));
                } else {
                    write_output(cut - 1u, total);
                }
            }
        }
    }
}

// Callers pass a literal for `by_rows`, so the tests fold away.
fn reduce_span(thread: Thread, span: u32, by_rows: bool) {
    let first_tile = span * tiles_per_span();
    let end_tile = min(first_tile + tiles_per_span(), tile_count());
    let first_cut = cuts_before(first_tile, by_rows);
    var start = corner_at(first_tile, first_cut, by_rows);
    var end_cut = cuts_before(first_tile + 1u, by_rows);
    var next_items = load_tile(thread, start.item);
    var next_cuts = load_cuts(first_cut + thread_rank(thread), by_rows);
    var open = empty();
    clear_heads(thread, by_rows);
    for (var tile = first_tile; tile < end_tile; tile++) {
        let end = corner_at(tile + 1u, end_cut, by_rows);
        let items = next_items;
        let cuts = cuts_of(next_cuts, start.cut + thread_rank(thread), base_of(start.item), start, by_rows);
        end_cut = cuts_before(min(tile + 2u, tile_count()), by_rows);
        // The last tile is loaded again, from the cache, which costs less than a branch.
        next_items = load_tile(thread, select(start.item, end.item, tile + 1u < end_tile));
        next_cuts = load_cuts(end.cut + thread_rank(thread), by_rows);
        open = reduce_tile(thread, start, end, items, cuts, open, by_rows);
        write_totals(thread, span, first_cut, start, end, cuts, by_rows);
        start = end;
    }
    if thread_rank(thread) == 0u {
        set_span_total(span, Carry(start.cut - first_cut, open));
    }
}

@compute @workgroup_size(THREADS)
fn reduce_rows(group: Workgroup, thread: Thread) {
    if workgroup_index(group) < span_count() {
        reduce_span(thread, workgroup_index(group), true);
    }
}

@compute @workgroup_size(THREADS)
fn reduce_segments(group: Workgroup, thread: Thread) {
    if workgroup_index(group) < span_count() {
        reduce_span(thread, workgroup_index(group), false);
    }
}

// A thread for each span.
@compute @workgroup_size(THREADS)
fn join_spans(group: Workgroup, thread: Thread) {
    let first = workgroup_index(group) * THREADS;
    if first >= span_count() {
        return;
    }
    let span = min(first + thread_rank(thread), span_count() - 1u);
    let own = span_total(span);
    let lead = span_total(lead_of(span));
    let earlier = after_spans(thread, carry_none(), first);
    let before = carry_join(earlier, workgroup_scan(thread, own).before);
    if span == first + thread_rank(thread) && own.ends != 0u && lead.ends > 0u {
        write_output(lead.ends - 1u, join(before.open, lead.open));
    }
}
