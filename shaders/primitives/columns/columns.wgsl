// Reduces or scans down the columns of a matrix: each band is totalled, those totals are scanned down each column, and
// a scan then takes each band again. No workgroup waits on another.

import lanework::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import linker::output_len;
import operator::{Tally, empty, join};
import package::columns::bands::{Strip, matrix, strip_at, strip_count, tallies_from, tally_at, write_result};
import package::engine::collective::workgroup_scan;
import package::engine::{output::write_output, results::output};
import package::engine::span_totals::{set_span_total, span_total};
import workgroup::{THREADS, Thread, thread_rank};

// The rows that a thread loads at a time.
@hook const ITEMS: u32;

// Whether wide matrices have an entry point of their own.
@hook const HAS_PANELS: bool;
@if(HAS_PANELS) import package::columns::panels::scan_panels;

// What fills the hooks that this file does not.
import operator::{
    TALLY_WORDS as CARRY_WORDS, Tally as Carry, empty as carry_none, join as carry_join,
    tally_from_words as carry_from_words, tally_to_words as carry_to_words,
};
// Whether the output is the input.
@hook const IN_PLACE: bool;
@if(!IN_PLACE) import package::engine::input::read_input as read_item;
@if(IN_PLACE) import package::engine::results::load_result as read_item;

// A column's totals lie together.
fn span_of(column: u32, band: u32) -> u32 {
    return column * matrix().bands + band;
}

// Upwards, so that the top of each band is still in the cache when a scan takes it again.
fn total_of(strip: Strip) -> Tally {
    var total = empty();
    var end = strip.end;
    for (; end - strip.first >= ITEMS; end -= ITEMS) {
        let tallies = tallies_from(strip, end - ITEMS);
        var rows = tallies[0];
        /* @unroll */ for (var k = 0u; k < ITEMS - 1u; k++) {
            rows = join(rows, tallies[k + 1u]);
        }
        total = join(rows, total);
    }
    for (; ITEMS > 1u && end > strip.first; end--) {
        total = join(tally_at(strip, end - 1u), total);
    }
    return total;
}

// A thread for each strip. If there is only one band, its totals are a reduction's results.
@compute @workgroup_size(THREADS)
fn total_bands(at: Invocation) {
    if thread_index(at) >= strip_count() {
        return;
    }
    let strip = strip_at(thread_index(at));
    let total = total_of(strip);
    if matrix().bands == 1u {
        write_output(strip.column, total);
    } else {
        set_span_total(span_of(strip.column, strip.band), total);
    }
}

// A workgroup for each column. A reduction binds its output. A scan gets what lies above each band, in its total's place.
@compute @workgroup_size(THREADS)
fn join_bands(group: Workgroup, thread: Thread) {
    let column = workgroup_index(group);
    if column >= matrix().width {
        return;
    }
    let each = (matrix().bands + THREADS - 1u) / THREADS;
    let own = span_of(column, 0u) + min(vec2(thread_rank(thread), thread_rank(thread) + 1u) * each, vec2(matrix().bands));
    var share = empty();
    for (var span = own.x; span < own.y; span++) {
        share = join(share, span_total(span));
    }
    let scanned = workgroup_scan(thread, share);
    if output_len() == 0u {
        var above = scanned.before;
        for (var span = own.x; span < own.y; span++) {
            let total = span_total(span);
            set_span_total(span, above);
            above = join(above, total);
        }
    } else if thread_rank(thread) == 0u {
        write_output(column, scanned.total);
    }
}

// A thread for each strip.
@compute @workgroup_size(THREADS)
fn scan_bands(at: Invocation) {
    if thread_index(at) >= strip_count() {
        return;
    }
    let strip = strip_at(thread_index(at));
    var above = empty();
    if strip.band > 0u {
        above = span_total(span_of(strip.column, strip.band));
    }
    var row = strip.first;
    for (; strip.end - row >= ITEMS; row += ITEMS) {
        let tallies = tallies_from(strip, row);
        // The rows are joined apart from what lies above them, so that floats round less.
        var rows = empty();
        var before = above;
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            rows = join(rows, tallies[k]);
            let after = join(above, rows);
            write_result(strip.column, row + k, before, after);
            before = after;
        }
        above = before;
    }
    for (; ITEMS > 1u && row < strip.end; row++) {
        let after = join(above, tally_at(strip, row));
        write_result(strip.column, row, above, after);
        above = after;
    }
}
