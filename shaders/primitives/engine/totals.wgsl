// `total_of(thread, first, end)`: the carry of a range of whole blocks, in one of four ways.

import lanework::workgroup::carry::{Carry, carry_join, carry_none};
import lanework::workgroup::scan::reduce as workgroup_reduce;
import package::engine::tiles::{
    BLOCK, ITEMS, Loaded, ROUNDS, TILE, carry_of, carry_or_none, load_clamped,
};
import workgroup::{THREADS, Thread, thread_rank};

// One of these four is true.
@hook const IN_ANY_ORDER: bool;
@hook const BY_RUNS: bool;
@hook const BY_TILES: bool;
@hook const IN_TURN: bool;
// Whether items are one word, and are also bound four at a time.
@hook const BINDS_QUADS: bool;
@if(BY_TILES) import package::engine::stage::{fetch_tile, scan_own_run};
@if(IN_TURN) import package::engine::in_turn::scan_in_turn;
@if(BINDS_QUADS) import linker::{quads_len, quads_start};

// A thread's share of a block.
const BLOCK_ITEMS = ITEMS * ROUNDS;

// For an operator that commutes. Each thread joins whatever it loads, so nothing is staged. The order
// is still the same on every run.
@if(IN_ANY_ORDER) fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    let rank = thread_rank(thread);
    var share = carry_none();
    for (var block = first; block < end; block += BLOCK) {
        if block + BLOCK > end {
            share = carry_join(share, join_items(block + rank, THREADS, false));
        } else if has_quads() {
            share = carry_join(share, join_quads(block + 4u * rank, 4u * THREADS));
        } else {
            share = carry_join(share, join_items(block + rank, THREADS, true));
        }
    }
    return workgroup_reduce(thread, share);
}

// In order, with each thread loading a run of its own. That is fast only if each load is 16 bytes: a
// large item, or four small ones.
@if(BY_RUNS) fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    var total = carry_none();
    for (var block = first; block < end; block += BLOCK) {
        let run = block + thread_rank(thread) * BLOCK_ITEMS;
        var share: Carry;
        if block + BLOCK > end {
            share = join_items(run, 1u, false);
        } else if has_quads() {
            share = join_quads(run, 4u);
        } else {
            share = join_items(run, 1u, true);
        }
        total = carry_join(total, workgroup_reduce(thread, share));
    }
    return total;
}

// In order, by way of the stage.
@if(BY_TILES) fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    var total = carry_none();
    for (var tile = first; tile < end; tile += TILE) {
        let run = scan_own_run(thread, tile, fetch_tile(thread, tile));
        total = carry_join(total, workgroup_reduce(thread, run[ITEMS - 1u]));
    }
    return total;
}

@if(IN_TURN) fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    var total = carry_none();
    for (var tile = first; tile < end; tile += TILE) {
        total = scan_in_turn(thread, tile, total);
    }
    return total;
}

// A thread's items lie `stride` apart.
fn join_items(first: u32, stride: u32, whole: bool) -> Carry {
    var loaded: array<Loaded, BLOCK_ITEMS>;
    /* @unroll */ for (var k = 0u; k < BLOCK_ITEMS; k++) {
        loaded[k] = load_clamped(first + k * stride, whole);
    }
    workgroupBarrier();
    var share = carry_none();
    /* @unroll */ for (var k = 0u; k < BLOCK_ITEMS; k++) {
        share = carry_join(share, carry_or_none(loaded[k], first + k * stride, whole));
    }
    return share;
}

// The input again, or empty unless it starts on 16 bytes. A reduction does nothing but read, and 4-byte
// loads cannot keep the fastest memory busy.
@if(BINDS_QUADS) @group(0) @binding(5) var<storage> quads: array<vec4<u32>>;

@if(BINDS_QUADS) fn has_quads() -> bool {
    return quads_len() != 0u;
}

@if(BINDS_QUADS) fn join_quads(first: u32, stride: u32) -> Carry {
    var loaded: array<vec4<u32>, BLOCK_ITEMS / 4u>;
    /* @unroll */ for (var k = 0u; k < BLOCK_ITEMS / 4u; k++) {
        loaded[k] = quads[quads_start() + (first + k * stride) / 4u];
    }
    workgroupBarrier();
    var share = carry_none();
    /* @unroll */ for (var k = 0u; k < BLOCK_ITEMS / 4u; k++) {
        /* @unroll */ for (var c = 0u; c < 4u; c++) {
            share = carry_join(share, carry_of(loaded[k][c], first + k * stride + c));
        }
    }
    return share;
}

@if(!BINDS_QUADS) fn has_quads() -> bool { return false; }
@if(!BINDS_QUADS) fn join_quads(first: u32, stride: u32) -> Carry { return carry_none(); }
