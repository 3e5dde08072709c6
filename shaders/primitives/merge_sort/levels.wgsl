// Merges sorted stretches in pairs. One dispatch finds where each tile of the result comes from, so that in
// the next, no workgroup waits on a search.

import lanework::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import package::merge::path::stored_corner;
import package::merge_sort::stage::{Run, TILE, Tile, load_tile, merge_run, stage_result};
import package::merge_sort::store::store_tile;
import package::sort::threads::rank_of;
import workgroup::{THREADS, Thread};

// The keys in all the stretches.
@hook fn key_count() -> u32;
// Where the pair of stretches around a key begins, meets and ends. It begins on a tile.
@hook fn pair_around(item: u32) -> vec3<u32>;
// Whether to take the last tile first.
@hook fn is_backwards() -> bool;

// For each tile of the result, where its keys begin in the left stretch of its pair.
@group(0) @binding(5) var<storage, read_write> new_corners: array<u32>;
@group(0) @binding(6) var<storage> corners: array<u32>;

fn tile_count() -> u32 {
    return (key_count() + TILE - 1u) / TILE;
}

// A thread for each tile.
@compute @workgroup_size(THREADS)
fn find_corners(at: Invocation) {
    if thread_index(at) < tile_count() {
        let first = thread_index(at) * TILE;
        let pair = pair_around(first);
        new_corners[thread_index(at)] = stored_corner(pair, first - pair.x, TILE);
    }
}

@compute @workgroup_size(THREADS)
fn merge_tiles(group: Workgroup, thread: Thread) {
    let rank = rank_of(thread);
    if workgroup_index(group) >= tile_count() {
        return;
    }
    let slot = select(workgroup_index(group), tile_count() - 1u - workgroup_index(group), is_backwards());
    let first = slot * TILE;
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
    load_tile(rank, tile, false);
    stage_result(rank, merge_run(rank, Run(), 0u, left_len, len));
    store_tile(rank, tile, first, vec2(0u), false);
}
