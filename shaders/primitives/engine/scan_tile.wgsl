// Emits a tile by scanning it.

import lanework::workgroup::carry::{Carry, carry_join};
import lanework::workgroup::scan::scan as workgroup_scan;
import package::engine::stage::{scan_own_run, staged};
import package::engine::tiles::{ITEMS, TILE, input_length};
import workgroup::{THREADS, Thread, thread_rank};

// Writes the result of item `i`, which is in `slot`. Neighbouring items are on neighbouring threads.
@hook fn store(i: u32, slot: u32);
// Whether one thread scans each tile; see in_turn.wgsl.
@hook const IN_TURN: bool;
@if(!IN_TURN) import package::engine::stage::{Fetched, fetch_tile};
@if(IN_TURN) import package::engine::in_turn::scan_in_turn;
@if(IN_TURN) import package::engine::tiles::{Nothing as Fetched, fetch_nothing as fetch_tile};

// The scan up to the item in `slot`, with or without that item.
fn scanned_at(slot: u32, inclusive: bool) -> Carry {
    return staged[slot + u32(inclusive)];
}

@if(!IN_TURN) fn emit_tile(thread: Thread, first: u32, fetched: Fetched, before: Carry) -> Carry {
    let rank = thread_rank(thread);
    let run = scan_own_run(thread, first, fetched);
    let runs = workgroup_scan(thread, run[ITEMS - 1u]);

    let before_run = carry_join(before, runs.before);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        staged[1u + rank * ITEMS + k] = carry_join(before_run, run[k]);
    }
    if rank == 0u {
        staged[0] = before;
    }
    workgroupBarrier();

    if first + TILE <= input_length() {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            store(first + rank + k * THREADS, rank + k * THREADS);
        }
    } else {
        for (var slot = rank; first + slot < input_length(); slot += THREADS) {
            store(first + slot, slot);
        }
    }
    // Not `runs.total`, which floats round otherwise. A total is the last result, bit for bit.
    return staged[min(input_length() - first, TILE)];
}

@if(IN_TURN) fn emit_tile(thread: Thread, first: u32, fetched: Fetched, before: Carry) -> Carry {
    let after = scan_in_turn(thread, first, before);
    if first + thread_rank(thread) < input_length() {
        store(first + thread_rank(thread), thread_rank(thread));
    }
    return after;
}
