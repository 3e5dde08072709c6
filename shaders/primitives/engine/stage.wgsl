// A scan's results pass through workgroup memory, so that neighbouring threads store neighbouring ones.

import operator::Tally;
import package::engine::{mapped::Tallies, output::write_output};
import package::engine::tiles::{ITEMS, TILE, run_start};
import workgroup::{THREADS, Thread, thread_rank};

// Cell n has the scan of all before the tile's item n.
var<workgroup> staged: array<Tally, TILE + 1u>;

// `after` has the scan after each item of the thread's run, and `before` that before the tile.
fn stage_scan(thread: Thread, before: Tally, after: Tallies) {
    // Waits for the last readers of the previous tile.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        staged[run_start(thread, 1u) + k] = after[k];
    }
    if thread_rank(thread) == 0u {
        staged[0] = before;
    }
    workgroupBarrier();
}

// Writes the results of the tile at `first`, as far as they are for items from `least` to `end`.
fn write_scan(thread: Thread, first: u32, least: u32, end: u32, inclusive: bool) {
    let rank = thread_rank(thread);
    if ITEMS > 1u && least <= first && first + TILE <= end {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            write_output(first + rank + k * THREADS, staged[rank + k * THREADS + u32(inclusive)]);
        }
    } else {
        for (var i = max(least, first) + rank; i < min(end, first + TILE); i += THREADS) {
            write_output(i, staged[i - first + u32(inclusive)]);
        }
    }
}
