// Writes the user's key for each item. Each is worked out once, so that passes move keys and never items.

import item::{Raw as RawItem, Type as Item, unpack};
import key::{Raw as RawKey, Type as Key, pack};
import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{grid_len, output_start};
import package::engine::input::{caller_index, read_input};
import workgroup::THREADS;

// The items that a thread holds at a time.
@hook const ITEMS: u32;
@hook fn map(item: Item, index: u32) -> Key;
import user::map;

@group(0) @binding(1) var<storage, read_write> output: array<RawKey>;

@compute @workgroup_size(THREADS)
fn make_keys(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let first = workgroup_index(group) * ITEMS * THREADS;
    if first >= grid_len() {
        return;
    }
    var own_keys: array<RawKey, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = min(first + rank + k * THREADS, grid_len() - 1u);
        own_keys[k] = pack(map(unpack(read_input(i)), caller_index(i)));
    }
    // Keeps the loads together; see engine/tiles.wgsl.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if first + rank + k * THREADS < grid_len() {
            output[output_start() + first + rank + k * THREADS] = own_keys[k];
        }
    }
}
