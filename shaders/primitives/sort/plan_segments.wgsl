// Lists the batches and the blocks of segments.wgsl. A thread takes the segments that begin in one window
// of the input, so the work does not depend on how many there are.

import lanework::lib::grid::{Invocation, thread_index};
import linker::{blocks_len, cuts_len, grid_len, plan_params};
import package::segmented::cuts::offset_at;
import package::sort::segments::{NO_SEGMENT, blocks_in, dealing, extent_of};
import workgroup::THREADS;

struct PlanParams {
    // A little less than a tile, so that the last segment to begin in it usually fits the same batch.
    window: u32,
}

// How many batches and how many blocks there are. They start as zeros.
@group(0) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
// With room for two a window.
@group(0) @binding(1) var<storage, read_write> batches: array<vec2<u32>>;
@group(0) @binding(3) var<storage, read_write> blocks: array<vec2<u32>>;

fn segments_before(item: u32) -> u32 {
    var low = 0u;
    var high = max(cuts_len(), 1u) - 1u;
    while low < high {
        let middle = low + (high - low) / 2u;
        if offset_at(middle) < item {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// Lists the segments as a batch, unless they are too long for one.
fn try_batch(first: u32, end: u32) -> bool {
    let extent = extent_of(first, end);
    let len = extent.y - extent.x;
    if 0u < len && len <= dealing().tile {
        batches[atomicAdd(&counts[0], 1u)] = vec2(first, end);
    }
    return len <= dealing().tile;
}

fn list_blocks(segment: u32) {
    let extent = extent_of(segment, segment + 1u);
    let count = blocks_in(extent.y - extent.x);
    // Only offsets that are not sorted can fill the list. Then the count stays short of wrapping.
    let first = min(atomicAdd(&counts[1], count), blocks_len());
    let room = blocks_len() - first;
    for (var block = 0u; block < min(count, room); block++) {
        blocks[first + block] = select(vec2(NO_SEGMENT, 0u), vec2(segment, block), count <= room);
    }
    if count > room {
        atomicMin(&counts[1], blocks_len());
    }
}

@compute @workgroup_size(THREADS)
fn plan_segments(at: Invocation) {
    let window = thread_index(at);
    if window >= grid_len() {
        return;
    }
    let first = segments_before(window * plan_params().window);
    let end = segments_before((window + 1u) * plan_params().window);
    if first < end && !try_batch(first, end) {
        _ = try_batch(first, end - 1u);
        if !try_batch(end - 1u, end) {
            list_blocks(end - 1u);
        }
    }
}
