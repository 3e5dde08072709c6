// One tile of a segmented reduction. Its items start anywhere, so its runs start on the quad before.

import linker::quad_params;
import operator::{Tally, empty, join};
import package::engine::collective::{IN_TURN, workgroup_scan};
import package::engine::items::{Items, load_items};
import package::engine::mapped::tally_of_item;
import package::engine::segments::Carry;
import package::engine::tiles::{ITEMS, has_item, items_before, run_start};
import package::segmented::path::Corner;
import package::segmented::tile_cuts::{Cuts, ENDS_NOTHING, heads_of_run, mark_heads};
import workgroup::{THREADS, Thread, thread_rank};

// The items in a quad, or 0 if there are no quads.
@hook const PER_QUAD: u32;
@if(PER_QUAD != 0u) import package::engine::quads::{item_of_quad, quad_count, read_quad};

struct QuadParams {
    // The items before the first quad.
    skipped: u32,
}

// For each item of each run, what comes before it since the last cut. An odd number to a run keeps the
// runs in different banks.
var<workgroup> before_items: array<array<Tally, (ITEMS | 1u)>, THREADS>;

@if(PER_QUAD == 0u) fn base_of(start: u32) -> u32 {
    return start;
}

@if(PER_QUAD == 0u) fn load_tile(thread: Thread, start: u32) -> Items {
    return load_items(run_start(thread, start));
}

@if(PER_QUAD != 0u) fn base_of(start: u32) -> u32 {
    return start - (max(start, quad_params().skipped) - quad_params().skipped) % PER_QUAD;
}

@if(PER_QUAD != 0u) fn load_tile(thread: Thread, start: u32) -> Items {
    let first = run_start(thread, base_of(start));
    let first_quad = (first - quad_params().skipped) / PER_QUAD;
    if start < quad_params().skipped || first_quad + ITEMS / PER_QUAD > quad_count() {
        return load_items(first);
    }
    var items: Items;
    /* @unroll */ for (var n = 0u; n < ITEMS / PER_QUAD; n++) {
        let quad = read_quad(first_quad + n);
        /* @unroll */ for (var k = 0u; k < PER_QUAD; k++) {
            items[n * PER_QUAD + k] = item_of_quad(quad, k);
        }
    }
    return items;
}

// Fills `before_items`. It takes the items since the last cut, and returns those after the tile.
fn reduce_tile(
    thread: Thread, start: Corner, end: Corner, items: Items, cuts: Cuts, open: Tally, by_rows: bool,
) -> Tally {
    let rank = thread_rank(thread);
    let first = run_start(thread, base_of(start.item));
    let own = items_before(end.item, first) & ~items_before(start.item, first);
    if !by_rows {
        mark_heads(thread, base_of(start.item), start, end, cuts);
    }
    // Also waits for the last readers of `before_items`.
    workgroupBarrier();

    var heads = 0u;
    var sum = empty();
    if rank == 0u {
        sum = open;
    }
    if start.cut == end.cut && !IN_TURN {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            if has_item(own, k) {
                sum = join(sum, tally_of_item(items[k], first + k));
            }
        }
    } else {
        heads = heads_of_run(thread, first, start, end, by_rows);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            before_items[rank][k] = sum;
            if has_item(heads, k) {
                sum = empty();
            }
            if has_item(own, k) {
                sum = join(sum, tally_of_item(items[k], first + k));
            }
        }
    }

    // Only a run's first segment can have begun in an earlier run.
    let runs = workgroup_scan(thread, Carry(u32(heads != 0u), sum));
    if heads != 0u {
        let head = firstTrailingBit(heads);
        before_items[rank][head] = join(runs.before.open, before_items[rank][head]);
    }
    workgroupBarrier();
    return runs.total.open;
}

// `cut` is one of `Cuts`.
fn total_before_cut(cut: u32) -> Tally {
    let slot = cut & ~ENDS_NOTHING;
    var total = before_items[slot / ITEMS][slot % ITEMS];
    if cut >= ENDS_NOTHING {
        total = empty();
    }
    return total;
}
