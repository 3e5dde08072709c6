// Ranks the kept items of a tile: how many of them lie before each.

import lanework::workgroup::carry::Carry;
import lanework::workgroup::scan::scan as workgroup_scan;
import package::engine::tiles::ITEMS;
import workgroup::{FIXED_LANES, HAS_SUBGROUPS, THREADS, Thread, thread_rank};
@if(HAS_SUBGROUPS) import workgroup::lane_count;

// A count as a carry, and back.
@hook fn carry_of_count(count: u32) -> Carry;
@hook fn count_of(carry: Carry) -> u32;

struct Ranking {
    // How many items of the tile are kept.
    total: u32,
    // With subgroups, the rank of the subgroup's next kept item.
    next: u32,
}

// By ballots. Each subgroup holds one stretch of the tile, with neighbouring items in neighbouring
// lanes, so that loads and stores coalesce.

const BALLOT_WORDS = (select(FIXED_LANES, min(THREADS, 128u), FIXED_LANES == 0u) + 31u) / 32u;

// Where in the tile a thread's item `k` lies.
@if(HAS_SUBGROUPS) fn item_slot(thread: Thread, k: u32) -> u32 {
    return (thread.subgroup * ITEMS + k) * lane_count(thread) + thread.lane;
}

// Bit k of `kept` is set if the thread keeps its item k.
@if(HAS_SUBGROUPS) fn start_ranking(thread: Thread, kept: u32) -> Ranking {
    let scanned = workgroup_scan(thread, carry_of_count(countOneBits(kept)));
    return Ranking(count_of(scanned.total), subgroupBroadcastFirst(count_of(scanned.before)));
}

// How many kept items lie before item `k`. Every thread calls this for each k in turn.
@if(HAS_SUBGROUPS) fn rank_item(ranking: ptr<function, Ranking>, thread: Thread, k: u32, is_kept: bool) -> u32 {
    let ballot = subgroupBallot(is_kept);
    var rank = (*ranking).next;
    /* @unroll */ for (var word = 0u; word < BALLOT_WORDS; word++) {
        let lanes_below = max(thread.lane, word * 32u) - word * 32u;
        let below = select((1u << (lanes_below & 31u)) - 1u, 0xffffffffu, lanes_below >= 32u);
        rank += countOneBits(ballot[word] & below);
        (*ranking).next += countOneBits(ballot[word]);
    }
    return rank;
}

// With no subgroups, neighbouring threads hold neighbouring items, so the keep bits of 16 items in a row
// are spread over 16 threads. Each thread gathers one such cell, and a scan of the cells ranks every item.

const CELLS_PER_ROW = THREADS / 16u;

var<workgroup> kept_by_thread: array<u32, THREADS>;
// The items kept before a cell in the high half, and its keep bits in the low half.
var<workgroup> ranked_cells: array<u32, THREADS>;

@if(!HAS_SUBGROUPS) fn item_slot(thread: Thread, k: u32) -> u32 {
    return k * THREADS + thread_rank(thread);
}

@if(!HAS_SUBGROUPS) fn start_ranking(thread: Thread, kept: u32) -> Ranking {
    kept_by_thread[thread_rank(thread)] = kept;
    workgroupBarrier();

    let row = thread_rank(thread) / CELLS_PER_ROW;
    let column = thread_rank(thread) % CELLS_PER_ROW;
    var cell = 0u;
    /* @unroll for speed */ for (var k = 0u; k < 16u; k++) {
        // Columns start at different bits to spread their reads over the memory banks.
        let bit = (k + column / 2u) % 16u;
        cell |= ((kept_by_thread[column * 16u + bit] >> row) & 1u) << bit;
    }
    let scanned = workgroup_scan(thread, carry_of_count(countOneBits(cell)));
    ranked_cells[thread_rank(thread)] = (count_of(scanned.before) << 16u) | cell;
    workgroupBarrier();
    return Ranking(count_of(scanned.total), 0u);
}

@if(!HAS_SUBGROUPS) fn rank_item(ranking: ptr<function, Ranking>, thread: Thread, k: u32, is_kept: bool) -> u32 {
    let cell = ranked_cells[k * CELLS_PER_ROW + thread_rank(thread) / 16u];
    return (cell >> 16u) + countOneBits(cell & ((1u << (thread_rank(thread) % 16u)) - 1u));
}
