// A stable merge sort: one dispatch sorts each tile, and two more merge each level of sorted stretches in pairs.
// A radix sort uses the same for inputs of one tile, for short segments, and to join inputs larger than a binding.

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{grid_len, items_len, merge_params};
import package::merge_sort::batch::{batch_of, tile_of};
import package::merge_sort::compare::held_key;
import package::merge_sort::stage::{Items, TILE, load_keys};
import package::merge_sort::store::store_tile;
import package::merge_sort::tile::sort_batch;
import package::sort::keys::write_key;
import package::sort::payload::{Payload, load_payload, store_payload};
import package::sort::threads::rank_of;
import workgroup::{THREADS, Thread};

// The keys in a thread's run.
@hook const ITEMS: u32;
// Whether the grid is over batches of short segments, which need no merging.
@hook const IS_SEGMENTED: bool;
@if(!IS_SEGMENTED) import package::merge_sort::levels::{find_corners, merge_tiles};

// What fills the hooks that this file does not.
import package::merge_sort::stage::right_goes_first;
import package::sort::keys::read_key;

struct MergeParams {
    // The keys in each sorted stretch: whole tiles, unless there are only two stretches.
    stretch: u32,
    // Levels alternate, so that each begins with what is still in the cache.
    is_backwards: u32,
}

fn key_count() -> u32 {
    return items_len();
}

fn pair_around(item: u32) -> vec3<u32> {
    let stretch = merge_params().stretch;
    let begin = item / stretch / 2u * 2u * stretch;
    let middle = begin + min(stretch, items_len() - begin);
    return vec3(begin, middle, middle + min(stretch, items_len() - middle));
}

fn is_backwards() -> bool {
    return merge_params().is_backwards != 0u;
}

@compute @workgroup_size(THREADS)
fn sort_tiles(group: Workgroup, thread: Thread) {
    let rank = rank_of(thread);
    if IS_SEGMENTED && workgroup_index(group) >= grid_len() {
        return;
    }
    let batch = batch_of(workgroup_index(group));
    if batch.len > 0u {
        sort_batch(rank, batch);
        store_tile(rank, tile_of(batch), batch.first, batch.segments, true);
    }
}

// For work in place that must begin elsewhere.
@compute @workgroup_size(THREADS)
fn copy_keys(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let first = workgroup_index(group) * TILE + rank;
    var items: Items;
    var payloads: array<Payload, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        items[k] = min(first + k * THREADS, max(grid_len(), 1u) - 1u);
        payloads[k] = load_payload(items[k], 0u);
    }
    let own_keys = load_keys(items, true);
    // Keeps the loads together; see engine/blocks.wgsl.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if first + k * THREADS < grid_len() {
            write_key(first + k * THREADS, held_key(own_keys[k]));
            store_payload(first + k * THREADS, payloads[k]);
        }
    }
}
