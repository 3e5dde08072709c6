// Ranks the kept items of a tile with no subgroups; rank_subgroup.wgsl describes the functions.
//
// Neighbouring threads hold neighbouring items, so the keep bits of 16 items in a row are spread over
// 16 threads. Each thread gathers one such cell, and a scan of the cells ranks every item.

struct Ranking {
    total: u32,
}

const CELLS_PER_ROW = THREADS / 16u;

var<workgroup> kept_by_thread: array<u32, THREADS>;
// The items kept before a cell in the high half, and its keep bits in the low half.
var<workgroup> ranked_cells: array<u32, THREADS>;

fn item_slot(thread: Thread, k: u32) -> u32 {
    return k * THREADS + thread.index;
}

fn start_ranking(thread: Thread, kept: u32) -> Ranking {
    kept_by_thread[thread.index] = kept;
    workgroupBarrier();

    let row = thread.index / CELLS_PER_ROW;
    let column = thread.index % CELLS_PER_ROW;
    var cell = 0u;
    /* @unroll for speed */ for (var k = 0u; k < 16u; k++) {
        // Columns start at different bits to spread their reads over the memory banks.
        let bit = (k + column / 2u) % 16u;
        cell |= ((kept_by_thread[column * 16u + bit] >> row) & 1u) << bit;
    }
    let scanned = lanework_scan(thread, carry_of_count(countOneBits(cell)));
    ranked_cells[thread.index] = (count_of(scanned.before) << 16u) | cell;
    workgroupBarrier();
    return Ranking(count_of(scanned.total));
}

fn rank_item(ranking: ptr<function, Ranking>, thread: Thread, k: u32, is_kept: bool) -> u32 {
    let cell = ranked_cells[k * CELLS_PER_ROW + thread.index / 16u];
    return (cell >> 16u) + countOneBits(cell & ((1u << (thread.index % 16u)) - 1u));
}
