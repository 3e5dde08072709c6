// What one workgroup sorts: a tile of the keys, or a batch of short segments.

import package::merge_sort::stage::{IS_SEGMENTED, ITEMS, TILE, Tile};
@if(IS_SEGMENTED) import package::sort::segments::{batch_at, cut, extent_of, segment_at};
@if(!IS_SEGMENTED) import linker::grid_len;

struct Batch {
    first: u32,
    len: u32,
    segments: vec2<u32>,
}

// The segments that a thread's run meets, by places in the tile.
struct RunSegments {
    // Where that of its first key begins and ends.
    first: vec2<u32>,
    // Bit k is set if another begins at key k.
    starts: u32,
}

fn tile_of(batch: Batch) -> Tile {
    return Tile(batch.len, batch.len, batch.first, 0u);
}

@if(!IS_SEGMENTED) fn batch_of(slot: u32) -> Batch {
    let first = min(slot * TILE, grid_len());
    return Batch(first, min(grid_len() - first, TILE), vec2(0u));
}

@if(!IS_SEGMENTED) fn find_segments(rank: u32, batch: Batch) -> RunSegments {
    return RunSegments(vec2(0u, TILE), 0u);
}

@if(IS_SEGMENTED) fn batch_of(slot: u32) -> Batch {
    let segments = batch_at(slot);
    let extent = extent_of(segments.x, segments.y);
    return Batch(extent.x, min(extent.y - extent.x, TILE), segments);
}

@if(IS_SEGMENTED) fn find_segments(rank: u32, batch: Batch) -> RunSegments {
    let batch_end = batch.first + batch.len;
    let first = batch.first + min(rank * ITEMS, batch.len - 1u);
    var segment = segment_at(first, batch.segments);
    var next = clamp(cut(segment + 1u), first + 1u, batch_end);
    let own = vec2(clamp(cut(segment), batch.first, first), next) - batch.first;
    var starts = 0u;
    while next < min(first + ITEMS, batch_end) {
        starts |= 1u << (next - first);
        segment = segment_at(next, vec2(segment + 1u, batch.segments.y));
        next = clamp(cut(segment + 1u), next + 1u, batch_end);
    }
    return RunSegments(own, starts);
}
