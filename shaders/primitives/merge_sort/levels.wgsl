// Merges sorted stretches in pairs. One dispatch finds where each tile of the result comes from, so that in
// the next, no workgroup waits on a search.

import lanework::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import linker::{items_len, merge_params};
import package::merge_sort::compare::{comparable, hold_key, precedes};
import package::merge_sort::stage::{Run, TILE, Tile, load_tile, merge_run, stage_result};
import package::merge_sort::store::store_tile;
import package::sort::threads::rank_of;
import staged::Type as Staged;
import workgroup::{THREADS, Thread};

// The places that a search tries at once. Each step is a trip to memory.
const PROBES = 3u;

struct MergeParams {
    // The keys in each sorted stretch: whole tiles, unless there are only two stretches.
    stretch: u32,
    // 1 to take the last tile first. Levels alternate, so that each begins with what is still in the cache.
    is_backwards: u32,
}

// For each tile of the result, where its keys begin in the left stretch of its pair.
@group(0) @binding(5) var<storage, read_write> new_corners: array<u32>;
@group(0) @binding(6) var<storage> corners: array<u32>;

fn tile_count() -> u32 {
    return (items_len() + TILE - 1u) / TILE;
}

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
    if thread_index(at) >= tile_count() {
        return;
    }
    let first = thread_index(at) * TILE;
    let pair = pair_around(first);
    var left = max(first - pair.x, pair.z - pair.y) - (pair.z - pair.y) + pair.x;
    var most = min(first, pair.y);
    while left < most {
        let step = (most - left + PROBES) / (PROBES + 1u);
        var lefts: array<Staged, PROBES>;
        var rights: array<Staged, PROBES>;
        /* @unroll */ for (var k = 0u; k < PROBES; k++) {
            let probe = min(left + (k + 1u) * step, most) - 1u;
            lefts[k] = hold_key(probe, false);
            rights[k] = hold_key(pair.y + first - 1u - probe, false);
        }
        var passed = 0u;
        /* @unroll */ for (var k = 0u; k < PROBES; k++) {
            passed += u32(!precedes(comparable(rights[k]), comparable(lefts[k])));
        }
        left = min(left + passed * step, most);
        most = select(max(min(left + step, most), left + 1u) - 1u, most, passed == PROBES);
    }
    new_corners[thread_index(at)] = left;
}

@compute @workgroup_size(THREADS)
fn merge_tiles(group: Workgroup, thread: Thread) {
    let rank = rank_of(thread);
    if workgroup_index(group) >= tile_count() {
        return;
    }
    let slot = select(workgroup_index(group), tile_count() - 1u - workgroup_index(group), merge_params().is_backwards != 0u);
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
