// Writes what the user's WGSL makes of each item, or of each item and the one before.

import item::{Raw as RawItem, Type as Item, unpack};
import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{chunk_params, grid_len};
import package::engine::input::{ChunkParams, caller_index, item_of, read_input};
import package::engine::results::{load_result, store_result};
import result::{Raw as RawResult, Type as Result, pack};
import workgroup::THREADS;

// The items that a thread holds at a time.
@hook const ITEMS: u32;
// Whether the output is the input.
@hook const IN_PLACE: bool;
// Whether a result is a difference, which has the items' type.
@hook const LOOKS_BACK: bool;
@if(!LOOKS_BACK) @hook fn map(item: Item, index: u32) -> Result;
@if(!LOOKS_BACK) import user::map;
@if(LOOKS_BACK) @hook fn difference(item: Item, previous: Item, index: u32) -> Item;
@if(LOOKS_BACK) import user::difference;

@if(!IN_PLACE) fn read_item(i: u32) -> RawItem { return read_input(chunk_params().lead + i); }
@if(IN_PLACE) fn read_item(i: u32) -> RawItem { return load_result(i); }

@if(!LOOKS_BACK) fn result_of(raw: RawItem, i: u32) -> RawResult {
    return pack(map(item_of(raw, caller_index(i)), caller_index(i)));
}

// The first item stays as it is.
@if(LOOKS_BACK) fn result_of(raw: RawItem, i: u32) -> RawResult {
    let previous = read_input(max(chunk_params().lead + i, 1u) - 1u);
    var result = pack(difference(unpack(raw), unpack(previous), caller_index(i)));
    if caller_index(i) == 0u {
        result = raw;
    }
    return result;
}

@compute @workgroup_size(THREADS)
fn transform(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let tile = workgroup_index(group) * ITEMS * THREADS;
    if tile >= grid_len() {
        return;
    }
    let first = tile + rank;
    var results: array<RawResult, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = min(first + k * THREADS, grid_len() - 1u);
        results[k] = result_of(read_item(i), i);
    }
    // Keeps the loads together; see engine/blocks.wgsl.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if first + k * THREADS < grid_len() {
            store_result(first + k * THREADS, results[k]);
        }
    }
}
