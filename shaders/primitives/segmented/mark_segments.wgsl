// Merges the segment offsets into the items as markers, as in merge-based SpMV (Merrill and Garland,
// SC 2016). Offset j takes position `offset + j`, so an empty segment has a position of its own, and
// equal stretches of positions are equal work however the segments are skewed.

import lanework::lib::grid::{Invocation, thread_index};
import linker::{items_len, offsets_len, offsets_start, params};
import workgroup::THREADS;

struct Params {
    // The length of every segment, or 0 to read `offsets`.
    width: u32,
}

@group(0) @binding(0) var<storage> offsets: array<u32>;
// Entry 0 counts the items and the markers. Entry n + 1 covers 32 positions from 32 n: which of them
// are markers, and how many markers come before.
@group(0) @binding(1) var<storage, read_write> directory: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read_write> positions: u32;

fn marker_count() -> u32 {
    return select(offsets_len(), items_len() / max(params().width, 1u) + 1u, params().width != 0u);
}

fn position_of(marker: u32) -> u32 {
    if params().width != 0u {
        return marker * params().width + marker;
    }
    return min(offsets[offsets_start() + marker], items_len()) + marker;
}

fn markers_before(position: u32) -> u32 {
    if params().width != 0u {
        return (position + params().width) / (params().width + 1u);
    }
    var low = 0u;
    var high = marker_count();
    while low < high {
        let middle = low + (high - low) / 2u;
        if position_of(middle) < position {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

@compute @workgroup_size(THREADS)
fn mark_segments(at: Invocation) {
    let entry = thread_index(at);
    if entry == 0u {
        directory[0] = vec2(items_len(), marker_count());
        positions = items_len() + marker_count();
    }
    if entry >= (items_len() + marker_count() + 31u) / 32u {
        return;
    }
    let first = markers_before(entry * 32u);
    var marked = 0u;
    // At most 32 fit. Saying so bounds the loop when the offsets are not sorted.
    for (var marker = first; marker < min(first + 32u, marker_count()); marker++) {
        let bit = position_of(marker) - entry * 32u;
        if bit >= 32u {
            break;
        }
        marked |= 1u << bit;
    }
    directory[entry + 1u] = vec2(marked, first);
}
