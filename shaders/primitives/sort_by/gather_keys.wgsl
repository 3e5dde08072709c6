// Puts keys in the order that the less significant ones have left. Of keys that are larger than a binding,
// the chunk that is bound begins at the call's `origin`.

import key::Type as Key;
import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{chunk_len, grid_len, order_start};
import package::sort::keys::{read_key, write_key};
import package::sort::params::call;
import workgroup::THREADS;

// The keys that a thread holds at a time.
@hook const ITEMS: u32;

@group(0) @binding(0) var<storage> order: array<u32>;

@compute @workgroup_size(THREADS)
fn gather_keys(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let first = workgroup_index(group) * ITEMS * THREADS + rank;
    var sources: array<u32, ITEMS>;
    var own_keys: array<Key, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        sources[k] = order[order_start() + min(first + k * THREADS, max(grid_len(), 1u) - 1u)] - call().origin;
        own_keys[k] = read_key(min(sources[k], chunk_len() - 1u));
    }
    // Keeps the loads together; see engine/blocks.wgsl.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if (first + k * THREADS < grid_len()) & (sources[k] < chunk_len()) {
            write_key(first + k * THREADS, own_keys[k]);
        }
    }
}
