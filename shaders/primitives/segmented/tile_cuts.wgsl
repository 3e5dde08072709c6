// The cuts in one tile of a segmented reduction. Its items start anywhere, but its runs start at `base`.

import package::engine::tiles::{ITEMS, TILE, items_before};
import package::segmented::cuts::{item_count, offset_count, raw_offset_at, row_starts_from, row_width};
import package::segmented::path::Corner;
import workgroup::{THREADS, Thread, thread_rank};

// The cuts that a thread takes at a time, each a workgroup after the last.
@hook const CUTS_AT_ONCE: u32;

// For each, where the cut before it lies and where it does, as the caller gave them.
alias LoadedCuts = array<vec2<u32>, CUTS_AT_ONCE>;
// For each, its place among the items of the runs, and whether it ends an empty segment.
alias Cuts = array<u32, CUTS_AT_ONCE>;
const ENDS_NOTHING = 0x80000000u;

// The items of each run that have a cut before them. All zero between tiles.
var<workgroup> heads_by_run: array<atomic<u32>, THREADS>;

fn load_cuts(first: u32, by_rows: bool) -> LoadedCuts {
    var loaded: LoadedCuts;
    /* @unroll */ for (var k = 0u; k < CUTS_AT_ONCE; k++) {
        loaded[k].y = (first + k * THREADS) * row_width();
        if !by_rows {
            let cut = min(first + k * THREADS, offset_count() - 1u);
            loaded[k] = vec2(raw_offset_at(max(cut, 1u) - 1u), raw_offset_at(cut));
        }
    }
    return loaded;
}

fn cuts_of(loaded: LoadedCuts, first: u32, base: u32, start: Corner, by_rows: bool) -> Cuts {
    var cuts: Cuts;
    /* @unroll */ for (var k = 0u; k < CUTS_AT_ONCE; k++) {
        let item = min(loaded[k].y, item_count());
        // Of several cuts before one item, all but the first end empty segments.
        let ends_nothing = !by_rows & (loaded[k].x >= item) & (k > 0u || first > start.cut);
        // Offsets that are not sorted can lie outside their tile.
        cuts[k] = min(item - base, TILE - 1u) | select(0u, ENDS_NOTHING, ends_nothing);
    }
    return cuts;
}

// The thread's cuts from `first` on. It already has the first of them.
fn cuts_from(first: u32, earliest: Cuts, base: u32, start: Corner, by_rows: bool) -> Cuts {
    if first < start.cut + THREADS {
        return earliest;
    }
    return cuts_of(load_cuts(first, by_rows), first, base, start, by_rows);
}

fn clear_heads(thread: Thread, by_rows: bool) {
    if !by_rows {
        atomicStore(&heads_by_run[thread_rank(thread)], 0u);
        workgroupBarrier();
    }
}

// A barrier must stand between this and `heads_of_run`.
fn mark_heads(thread: Thread, base: u32, start: Corner, end: Corner, earliest: Cuts) {
    for (var first = start.cut + thread_rank(thread); first < end.cut; first += CUTS_AT_ONCE * THREADS) {
        let cuts = cuts_from(first, earliest, base, start, false);
        /* @unroll */ for (var k = 0u; k < CUTS_AT_ONCE; k++) {
            if (first + k * THREADS < end.cut) & (cuts[k] < ENDS_NOTHING) {
                atomicOr(&heads_by_run[cuts[k] / ITEMS], 1u << (cuts[k] % ITEMS));
            }
        }
    }
}

// The items with a cut before them, in the thread's run, which begins at item `first`.
fn heads_of_run(thread: Thread, first: u32, start: Corner, end: Corner, by_rows: bool) -> u32 {
    if !by_rows {
        return atomicExchange(&heads_by_run[thread_rank(thread)], 0u);
    }
    let last_cut = (max(end.cut, 1u) - 1u) * row_width();
    return row_starts_from(first) & items_before(last_cut + 1u, first) & ~items_before(start.item, first);
}
