// Gives each item as many outputs as its offsets say. Tiles take the ends of items and the outputs in their merged
// order, so that equal tiles are equal work however the counts are skewed (Baxter, moderngpu's load-balancing search, 2013).

import item::Type as Item;
import lanework::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import lanework::workgroup::scan::scan as workgroup_scan;
import linker::{count_start, expand_params, grid_len, items_len, sources_len, sources_start};
import package::engine::input::{item_of, read_input};
import package::engine::results::store_result;
import package::merge::path::stored_corner;
import result::{Raw as RawResult, Type as Result, pack};
import workgroup::{THREADS, Thread, thread_rank};

// The steps in a thread's run. Odd, so that runs fall in different memory banks.
@hook const ITEMS: u32;
// It may run more than once for an output.
@hook fn expand(item: Item, index: u32, rank: u32) -> Result;
import user::expand;

struct ExpandParams {
    // The outputs that are bound.
    first: u32,
    capacity: u32,
}

const TILE = THREADS * ITEMS;

// Empty if the caller wants none.
@group(0) @binding(2) var<storage, read_write> sources: array<u32>;
@group(0) @binding(3) var<storage, read_write> count: array<u32>;
// Where each item's outputs begin, and then where all end.
@group(0) @binding(4) var<storage> offsets: array<u32>;
// The number of steps, and then for each tile, the items that have ended before it.
@group(0) @binding(5) var<storage, read_write> new_corners: array<u32>;
@group(0) @binding(6) var<storage> corners: array<u32>;

// For each of a tile's outputs, how many of the tile's items have ended before it.
var<workgroup> ended: array<u32, TILE>;

// The workgroup's scan carries the greatest.
alias Carry = u32;
const CARRY_WORDS = 1u;
fn carry_none() -> Carry { return 0u; }
fn carry_join(a: Carry, b: Carry) -> Carry { return max(a, b); }
fn carry_to_words(carry: Carry) -> array<u32, 1> { return array<u32, 1>(carry); }
fn carry_from_words(words: array<u32, 1>) -> Carry { return words[0]; }

// Where an item's outputs begin among those that are bound.
fn begin_of(item: u32) -> u32 {
    return min(max(offsets[item], expand_params().first) - expand_params().first, expand_params().capacity);
}

fn step_count() -> u32 {
    return items_len() + begin_of(items_len());
}

// The left side is the items' ends, and the right the outputs.
fn right_goes_first(left: u32, right: u32, is_staged: bool) -> bool {
    return right - items_len() < begin_of(left + 1u);
}

// A thread for each tile, and one more.
@compute @workgroup_size(THREADS)
fn find_corners(at: Invocation) {
    let tile = thread_index(at);
    let steps = step_count();
    if tile == 0u {
        new_corners[0] = steps;
    }
    if tile <= (steps + TILE - 1u) / TILE {
        new_corners[1u + tile] = stored_corner(vec3(0u, items_len(), steps), min(tile * TILE, steps), TILE);
    }
}

// Fills `ended` for the tile's `items`, given its first output.
fn find_sources(thread: Thread, items: vec2<u32>, first: u32) {
    let rank = thread_rank(thread);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        ended[rank + k * THREADS] = 0u;
    }
    workgroupBarrier();
    // Of the items that end in one place, the last marks it.
    for (var item = items.x + rank; item < items.y; item += THREADS) {
        let end = begin_of(item + 1u);
        if (item + 1u == items.y) | (begin_of(min(item + 2u, items.y)) != end) {
            ended[end - first] = item + 1u - items.x;
        }
    }
    workgroupBarrier();
    var run: array<u32, ITEMS>;
    var greatest = 0u;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        greatest = max(greatest, ended[rank * ITEMS + k]);
        run[k] = greatest;
    }
    let before = workgroup_scan(thread, greatest).before;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        ended[rank * ITEMS + k] = max(before, run[k]);
    }
    workgroupBarrier();
}

// A workgroup for each tile, and one more.
@compute @workgroup_size(THREADS)
fn expand_tiles(group: Workgroup, thread: Thread) {
    let tile = workgroup_index(group);
    let rank = thread_rank(thread);
    if tile == 0u && rank == 0u {
        count[count_start()] = offsets[items_len()];
    }
    if tile * TILE >= grid_len() {
        return;
    }
    let items = vec2(corners[1u + tile], corners[2u + tile]);
    let first = tile * TILE - items.x;
    let len = min(TILE, grid_len() - tile * TILE) - (items.y - items.x);
    find_sources(thread, items, first);
    if len == 0u {
        return;
    }

    var own_sources: array<u32, ITEMS>;
    var results: array<RawResult, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let at = min(rank + k * THREADS, len - 1u);
        let source = items.x + ended[at];
        own_sources[k] = source;
        let item = item_of(read_input(source), source);
        results[k] = pack(expand(item, source, expand_params().first + first + at - offsets[source]));
    }
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if rank + k * THREADS < len {
            store_result(first + rank + k * THREADS, results[k]);
        }
    }
    if sources_len() != 0u {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            if rank + k * THREADS < len {
                sources[sources_start() + first + rank + k * THREADS] = own_sources[k];
            }
        }
    }
}
