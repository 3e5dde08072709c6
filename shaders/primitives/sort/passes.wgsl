// One digit of a radix sort in three dispatches, none of which waits on another workgroup: count the
// digits, scan those counts, and move the keys.
//
// A workgroup moves one block, so that neighbouring blocks run together and the cache can merge their
// stores. Only whole spans of blocks are scanned, which keeps the scan short.

import lanework::lib::grid::{Workgroup, workgroup_index};
import lanework::workgroup::scan::scan as workgroup_scan;
import linker::grid_len;
import package::sort::digits::{DIGITS, digit_of};
import package::sort::exchange::{exchange_keys, route_by_ranks};
import package::sort::params::call;
import package::sort::rank::{OWN_DIGITS, TEAM, first_slot, rank_keys};
import package::sort::store::{Sorted, aim_digit, store_tile};
import package::sort::threads::rank_of;
import package::sort::tile::{TILE, digits_of, load_keys, load_payloads, stripe_of};
import workgroup::{THREADS, Thread, thread_rank};

// What fills the hooks of the workgroup's scan.
import package::engine::count::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};

// The keys of a tile that each thread holds.
@hook const ITEMS: u32;
// The tiles in a block.
@hook const ROUNDS: u32;
// The blocks that one workgroup counts.
@hook const BLOCKS_PER_SPAN: u32;
// Whether whole tiles get a copy of the code with no bounds tests.
@hook const HASTENS_WHOLE_TILES: bool;
// Whether the grid is over the blocks of long segments, and not over the keys.
@hook const IS_SEGMENTED: bool;
@if(IS_SEGMENTED) import package::sort::segments::{Block, block_at};

// First a row for each digit: its total, then its count in each span, which the scan turns into its
// count in all earlier spans. Then for each block, each digit's count in the span's earlier blocks.
@group(0) @binding(5) var<storage, read_write> digit_counts: array<u32>;

const BLOCK = TILE * ROUNDS;

var<workgroup> span_counts: array<atomic<u32>, DIGITS>;

@if(!IS_SEGMENTED) struct Block {
    keys: vec2<u32>,
    segment: vec2<u32>,
}

@if(!IS_SEGMENTED) fn block_at(slot: u32) -> Block {
    return Block(vec2(slot * BLOCK, min((slot + 1u) * BLOCK, grid_len())), vec2(0u, grid_len()));
}

fn block_count() -> u32 {
    return select((grid_len() + BLOCK - 1u) / BLOCK, grid_len(), IS_SEGMENTED);
}

fn span_count() -> u32 {
    return (block_count() + BLOCKS_PER_SPAN - 1u) / BLOCKS_PER_SPAN;
}

fn row_of(digit: u32) -> u32 {
    return digit * (span_count() + 1u);
}

fn earlier_in_span(slot: u32, digit: u32) -> u32 {
    return row_of(DIGITS) + slot * DIGITS + digit;
}

fn count_tile(first: u32, end: u32, whole: bool) {
    let own_keys = load_keys(stripe_of(first, THREADS, end), whole);
    // Waits for the counts so far to be read.
    workgroupBarrier();
    // Padding is counted too. It has the last digit and ends its segment, so it moves no other key.
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        atomicAdd(&span_counts[digit_of(own_keys[k], call().first_bit)], 1u);
    }
}

@compute @workgroup_size(THREADS)
fn count_digits(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    if workgroup_index(group) >= span_count() {
        return;
    }
    // Backwards: the previous dispatch left the end of the keys in the cache, and the next wants the start.
    let span = span_count() - 1u - workgroup_index(group);
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        atomicStore(&span_counts[rank + d * THREADS], 0u);
    }
    for (var slot = span * BLOCKS_PER_SPAN; slot < min((span + 1u) * BLOCKS_PER_SPAN, block_count()); slot++) {
        /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
            let digit = rank + d * THREADS;
            digit_counts[earlier_in_span(slot, digit)] = atomicLoad(&span_counts[digit]);
        }
        let keys = block_at(slot).keys;
        for (var first = keys.x; first < keys.y; first += TILE) {
            if first + TILE <= keys.y {
                count_tile(first + rank, keys.y, true);
            } else {
                count_tile(first + rank, keys.y, false);
            }
            workgroupBarrier();
        }
    }
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        let digit = rank + d * THREADS;
        digit_counts[row_of(digit) + 1u + span] = atomicLoad(&span_counts[digit]);
    }
}

// A workgroup for each digit.
@compute @workgroup_size(THREADS)
fn scan_digits(group: Workgroup, thread: Thread) {
    if workgroup_index(group) >= DIGITS {
        return;
    }
    let row = row_of(workgroup_index(group));
    var total = 0u;
    for (var stretch = 0u; stretch < span_count(); stretch += THREADS * 8u) {
        let first = stretch + thread_rank(thread) * 8u;
        var before: array<u32, 8>;
        var sum = 0u;
        /* @unroll */ for (var k = 0u; k < 8u; k++) {
            before[k] = sum;
            sum += select(0u, digit_counts[row + min(1u + first + k, span_count())], first + k < span_count());
        }
        let scanned = workgroup_scan(thread, sum);
        /* @unroll */ for (var k = 0u; k < 8u; k++) {
            if first + k < span_count() {
                digit_counts[row + 1u + first + k] = total + scanned.before + before[k];
            }
        }
        total += scanned.total;
    }
    if thread_rank(thread) == 0u {
        digit_counts[row] = total;
    }
}

// How many keys have this digit in the blocks before `slot`, which may be one past the last.
fn count_before(slot: u32, digit: u32) -> u32 {
    if slot >= block_count() {
        return digit_counts[row_of(digit)];
    }
    return digit_counts[row_of(digit) + 1u + slot / BLOCKS_PER_SPAN] + digit_counts[earlier_in_span(slot, digit)];
}

// How many of the segment's keys have this digit: before the block, and in all.
@if(!IS_SEGMENTED) fn counts_in_segment(slot: u32, block: Block, digit: u32) -> vec2<u32> {
    return vec2(count_before(slot, digit), digit_counts[row_of(digit)]);
}

@if(IS_SEGMENTED) fn counts_in_segment(slot: u32, block: Block, digit: u32) -> vec2<u32> {
    return vec2(count_before(slot, digit), count_before(block.slots.y, digit)) - count_before(block.slots.x, digit);
}

// `places` holds where the next key goes, for each digit that the thread looks after.
fn move_tile(thread: Thread, first: u32, segment: vec2<u32>, places: ptr<function, array<u32, OWN_DIGITS>>, whole: bool) {
    let rank = rank_of(thread);
    let stripe = stripe_of(first + first_slot(rank), TEAM, segment.y);
    let own_keys = load_keys(stripe, whole);
    // These arrive while the keys are being ranked.
    let payloads = load_payloads(stripe, segment.x, whole);
    let ranked = rank_keys(thread, own_keys, call().first_bit);
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        aim_digit(rank * OWN_DIGITS + d, ranked.starts[d], ranked.counts[d], (*places)[d]);
        (*places)[d] += ranked.counts[d];
    }
    let route = route_by_ranks(rank, ranked.ranks);
    let sorted = exchange_keys(own_keys, route);
    store_tile(rank, Sorted(sorted, digits_of(sorted, call().first_bit), route), payloads, segment.y - first, whole);
}

@compute @workgroup_size(THREADS)
fn move_keys(group: Workgroup, thread: Thread) {
    let slot = workgroup_index(group);
    if slot >= block_count() {
        return;
    }
    let block = block_at(slot);
    var places: array<u32, OWN_DIGITS>;
    var own_total = 0u;
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        let counts = counts_in_segment(slot, block, thread_rank(thread) * OWN_DIGITS + d);
        places[d] = own_total + counts.x;
        own_total += counts.y;
    }
    let lower_digits = workgroup_scan(thread, own_total).before;
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        places[d] += block.segment.x + lower_digits;
    }

    for (var first = block.keys.x; first < block.keys.y; first += TILE) {
        if HASTENS_WHOLE_TILES & (first + TILE <= block.keys.y) {
            move_tile(thread, first, block.segment, &places, true);
        } else {
            move_tile(thread, first, block.segment, &places, false);
        }
    }
}
