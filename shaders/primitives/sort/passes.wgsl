// One digit in three dispatches, none of which waits on another workgroup: count the digits, scan
// those counts, and move the keys.
//
// A workgroup moves one block, so that neighbouring blocks run together and the cache can merge their
// stores. Only whole spans of blocks are scanned, which keeps the scan short.

import key::Type as Key;
import lanework::lib::grid::{Workgroup, workgroup_index};
import lanework::workgroup::scan::scan as workgroup_scan;
import linker::{grid_len, sort_params, sorted_keys_start};
import package::sort::keys::{DIGITS, ITEMS, OWN_DIGITS, SortParams, TILE, digit_of, load_key, sorted_keys};
import package::sort::payload::{PAYLOAD_ITEMS, load_payload, store_payload};
import package::sort::rank::{TEAM, exchange, exchange_keys, first_slot, rank_keys};
import workgroup::{THREADS, Thread, thread_rank};

// The tiles in a block.
@hook const ROUNDS: u32;
// The blocks that one workgroup counts.
@hook const BLOCKS_PER_SPAN: u32;
// Whether whole tiles get a copy of the code with no bounds tests.
@hook const HASTENS_WHOLE_TILES: bool;

// First a row for each digit: its total, then its count in each span, which the scan turns into its
// count in all earlier spans. Then for each block, each digit's count in the span's earlier blocks.
@group(0) @binding(4) var<storage, read_write> digit_counts: array<u32>;

const BLOCK = TILE * ROUNDS;
const SPAN = BLOCK * BLOCKS_PER_SPAN;

var<workgroup> span_counts: array<atomic<u32>, DIGITS>;
// What to add to a key's rank in the tile to get its place in the output, by digit.
var<workgroup> digit_shifts: array<u32, DIGITS>;

fn span_count() -> u32 {
    return (grid_len() + SPAN - 1u) / SPAN;
}

fn row_of(digit: u32) -> u32 {
    return digit * (span_count() + 1u);
}

fn earlier_in_span(block: u32, digit: u32) -> u32 {
    return row_of(DIGITS) + block * DIGITS + digit;
}

fn count_tile(first: u32, whole: bool) {
    var own_keys: array<Key, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        own_keys[k] = load_key(first + k * THREADS, whole);
    }
    // Waits for the counts so far to be read.
    workgroupBarrier();
    // Padding is counted too. It has the last digit and the last tile, so it moves no other key.
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        atomicAdd(&span_counts[digit_of(own_keys[k], sort_params().first_bit)], 1u);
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
    for (var first = span * SPAN; first < min((span + 1u) * SPAN, grid_len()); first += TILE) {
        if first % BLOCK == 0u {
            /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
                let digit = rank + d * THREADS;
                digit_counts[earlier_in_span(first / BLOCK, digit)] = atomicLoad(&span_counts[digit]);
            }
        }
        if first + TILE <= grid_len() {
            count_tile(first + rank, true);
        } else {
            count_tile(first + rank, false);
        }
        workgroupBarrier();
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

// `places` holds where the next key goes, for each digit that the thread looks after.
fn move_tile(thread: Thread, first: u32, places: ptr<function, array<u32, OWN_DIGITS>>, whole: bool) {
    let rank = thread_rank(thread);
    let first_bit = sort_params().first_bit;
    var own_keys: array<Key, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        own_keys[k] = load_key(first + first_slot(rank) + k * TEAM, whole);
    }
    // These arrive while the keys are being ranked.
    var payloads: array<u32, ITEMS>;
    /* @unroll */ for (var k = 0u; k < PAYLOAD_ITEMS; k++) {
        let i = first + first_slot(rank) + k * TEAM;
        payloads[k] = load_payload(select(min(i, grid_len() - 1u), i, whole));
    }
    let ranked = rank_keys(thread, own_keys, first_bit);
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        digit_shifts[rank * OWN_DIGITS + d] = (*places)[d] - ranked.starts[d];
        (*places)[d] += ranked.counts[d];
    }

    // Sorting the tile first makes neighbouring threads store to neighbouring places.
    own_keys = exchange_keys(own_keys, ranked.ranks, rank, THREADS);
    var own_places: array<u32, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        own_places[k] = digit_shifts[digit_of(own_keys[k], first_bit)] + rank + k * THREADS;
        if whole | (first + rank + k * THREADS < grid_len()) {
            sorted_keys[sorted_keys_start() + own_places[k]] = own_keys[k];
        }
    }

    if PAYLOAD_ITEMS != 0u {
        payloads = exchange(payloads, ranked.ranks, rank, THREADS);
    }
    /* @unroll */ for (var k = 0u; k < PAYLOAD_ITEMS; k++) {
        if whole | (first + rank + k * THREADS < grid_len()) {
            store_payload(own_places[k], payloads[k]);
        }
    }
}

@compute @workgroup_size(THREADS)
fn move_keys(group: Workgroup, thread: Thread) {
    let block = workgroup_index(group);
    if block * BLOCK >= grid_len() {
        return;
    }
    var places: array<u32, OWN_DIGITS>;
    var own_total = 0u;
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        let digit = thread_rank(thread) * OWN_DIGITS + d;
        let in_earlier_spans = digit_counts[row_of(digit) + 1u + block / BLOCKS_PER_SPAN];
        places[d] = own_total + in_earlier_spans + digit_counts[earlier_in_span(block, digit)];
        own_total += digit_counts[row_of(digit)];
    }
    let lower_digits = workgroup_scan(thread, own_total).before;
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        places[d] += lower_digits;
    }

    for (var first = block * BLOCK; first < min((block + 1u) * BLOCK, grid_len()); first += TILE) {
        if HASTENS_WHOLE_TILES & (first + TILE <= grid_len()) {
            move_tile(thread, first, &places, true);
        } else {
            move_tile(thread, first, &places, false);
        }
    }
}
