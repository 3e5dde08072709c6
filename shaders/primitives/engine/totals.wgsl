// The total of a range of a fold's items, for when nothing else is wanted of them.

import item::Raw as RawItem;
import operator::{Tally, empty, join};
import package::engine::collective::workgroup_reduce;
import package::engine::{input::caller_index, items::read_item, mapped::tally_of_item};
import package::engine::tiles::{BLOCK, ITEMS, ROUNDS, clamped, input_length};
import workgroup::{THREADS, Thread, thread_rank};

// The items in a quad, or 0 if there are no quads.
@hook const PER_QUAD: u32;
@if(PER_QUAD != 0u) import package::engine::quads::{Quad, item_of_quad, quad_count, read_quad};
// Whether the operator commutes. Neighbouring threads then take neighbouring items, and not runs. The
// order is still the same on every run.
@hook const IN_ANY_ORDER: bool;

// A thread's items in a block, and how far apart its loads are.
const SHARE = ITEMS * ROUNDS;
const STRIDE = select(1u, THREADS, IN_ANY_ORDER);

fn total_of_items(thread: Thread, first: u32, end: u32) -> Tally {
    return total_of_blocks_apart(thread, first, end, BLOCK);
}

// The same of only the blocks that begin at `first` and every `step` items after it.
fn total_of_blocks_apart(thread: Thread, first: u32, end: u32, step: u32) -> Tally {
    var total = empty();
    for (var block = first; block < end; block += step) {
        var share: Tally;
        if SHARE > 1u && block + BLOCK <= end {
            share = join_whole_block(thread, block);
        } else {
            share = join_items(thread, block, false);
        }
        if !IN_ANY_ORDER {
            share = workgroup_reduce(thread, share);
        }
        total = join(total, share);
    }
    if IN_ANY_ORDER {
        total = workgroup_reduce(thread, total);
    }
    return total;
}

// Callers pass a literal for `is_whole`, so the tests fold away.
fn join_items(thread: Thread, block: u32, is_whole: bool) -> Tally {
    let first = block + thread_rank(thread) * select(SHARE, 1u, IN_ANY_ORDER);
    var items: array<RawItem, SHARE>;
    /* @unroll */ for (var k = 0u; k < SHARE; k++) {
        items[k] = read_item(select(clamped(first + k * STRIDE), first + k * STRIDE, is_whole));
    }
    // Keeps the loads together; see blocks.wgsl.
    workgroupBarrier();
    var share = empty();
    /* @unroll */ for (var k = 0u; k < SHARE; k++) {
        if is_whole | (first + k * STRIDE < input_length()) {
            share = joined(share, k, tally_of_item(items[k], caller_index(first + k * STRIDE)));
        }
    }
    return share;
}

fn joined(share: Tally, k: u32, tally: Tally) -> Tally {
    if k == 0u {
        return tally;
    }
    return join(share, tally);
}

@if(PER_QUAD == 0u) fn join_whole_block(thread: Thread, block: u32) -> Tally {
    return join_items(thread, block, true);
}

// Quads are bound only if the input starts on one.
@if(PER_QUAD != 0u) fn join_whole_block(thread: Thread, block: u32) -> Tally {
    if quad_count() == 0u {
        return join_items(thread, block, true);
    }
    let first = block / PER_QUAD + thread_rank(thread) * select(SHARE / PER_QUAD, 1u, IN_ANY_ORDER);
    var loaded: array<Quad, SHARE / PER_QUAD>;
    /* @unroll */ for (var n = 0u; n < SHARE / PER_QUAD; n++) {
        loaded[n] = read_quad(first + n * STRIDE);
    }
    workgroupBarrier();
    var share = empty();
    /* @unroll */ for (var k = 0u; k < SHARE; k++) {
        let i = (first + k / PER_QUAD * STRIDE) * PER_QUAD + k % PER_QUAD;
        share = joined(share, k, tally_of_item(item_of_quad(loaded[k / PER_QUAD], k % PER_QUAD), caller_index(i)));
    }
    return share;
}
