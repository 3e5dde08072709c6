// Merges sorted stretches in pairs. One dispatch finds where each tile of the result comes from, so that in
// the next, no workgroup waits on a search.

import lanework::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import linker::{items_len, merge_params};
import package::merge_sort::compare::{comparable, hold_key, precedes};
import package::merge_sort::stage::{Run, TILE, Tile, load_tile, merge_run, stage_result};
import package::merge_sort::store::store_tile;
import workgroup::THREADS;

struct MergeParams {
    // The keys in each sorted stretch: whole tiles, unless there are only two stretches.
    stretch: u32,
}

// For each tile of the result, where its keys begin in the left stretch of its pair.
@group(0) @binding(5) var<storage, read_write> new_corners: array<u32>;
@group(0) @binding(6) var<storage> corners: array<u32>;

// Where the pair of stretches around `item` begins, meets and ends.
fn pair_around(item: u32) -> vec3<u32> {
    let stretch = merge_params().stretch;
    let begin = item / stretch / 2u * 2u * stretch;
    let middle = begin + min(stretch, items_len() - begin);
    return vec3(begin, middle, middle + min(stretch, items_len() - middle));
}

// A thread for each tile.
@compute @workgroup_size(THREADS)
fn find_corners(at: Invocation) {
    if thread_index(at) >= (items_len() + TILE - 1u) / TILE {
        return;
    }
    let first = thread_index(at) * TILE;
    let pair = pair_around(first);
    var left = max(first - pair.x, pair.z - pair.y) - (pair.z - pair.y) + pair.x;
    var most = min(first, pair.y);
    while left < most {
        let probe = left + (most - left) / 2u;
        if precedes(comparable(hold_key(pair.y + first - 1u - probe)), comparable(hold_key(probe))) {
            most = probe;
        } else {
            left = probe + 1u;
        }
    }
    new_corners[thread_index(at)] = left;
}

@compute @workgroup_size(THREADS)
fn merge_tiles(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let slot = workgroup_index(group);
    let first = slot * TILE;
    if first >= items_len() {
        return;
    }
    let pair = pair_around(first);
    let len = min(TILE, pair.z - first);
    let left = corners[slot];
    let right = pair.y + first - left;
    var left_end = pair.y;
    if first + TILE < pair.z {
        left_end = corners[slot + 1u];
    }
    // The corners of a comparison that contradicts itself may cross.
    let left_len = clamp(max(left_end, left) - left, len - min(len, pair.z - right), min(len, pair.y - left));
    let tile = Tile(len, left_len, left, right);
    load_tile(rank, tile);
    stage_result(rank, merge_run(rank, Run(), 0u, left_len, len));
    store_tile(rank, tile, first, vec2(0u));
}
