// Passes a tile through workgroup memory, so that neighbouring threads load neighbouring items and
// each thread then works on a run of its own. `ITEMS` is odd, which keeps the runs in different banks.

import lanework::workgroup::carry::{Carry, carry_join, carry_none};
import package::engine::tiles::{ITEMS, Loaded, TILE, carry_or_none, input_length, load_clamped};
import workgroup::{THREADS, Thread, thread_rank};

// Cell 0 is for the carry before the tile; item n is in cell n + 1.
var<workgroup> staged: array<Carry, TILE + 1u>;

alias Fetched = array<Loaded, ITEMS>;

fn fetch_items(first: u32, whole: bool) -> Fetched {
    var fetched: Fetched;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        fetched[k] = load_clamped(first + k * THREADS, whole);
    }
    return fetched;
}

fn fetch_tile(thread: Thread, first: u32) -> Fetched {
    if first + TILE <= input_length() {
        return fetch_items(first + thread_rank(thread), true);
    }
    return fetch_items(first + thread_rank(thread), false);
}

fn stage_items(thread: Thread, first: u32, fetched: Fetched, whole: bool) {
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let slot = thread_rank(thread) + k * THREADS;
        staged[1u + slot] = carry_or_none(fetched[k], first + slot, whole);
    }
}

// Stages a tile, and gives the inclusive scan of the thread's own run.
fn scan_own_run(thread: Thread, first: u32, fetched: Fetched) -> array<Carry, ITEMS> {
    // Waits for the last readers of the previous tile.
    workgroupBarrier();
    if first + TILE <= input_length() {
        stage_items(thread, first, fetched, true);
    } else {
        stage_items(thread, first, fetched, false);
    }
    workgroupBarrier();

    var run: array<Carry, ITEMS>;
    var sum = carry_none();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        sum = carry_join(sum, staged[1u + thread_rank(thread) * ITEMS + k]);
        run[k] = sum;
    }
    return run;
}
