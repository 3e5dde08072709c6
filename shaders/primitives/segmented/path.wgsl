// The tiles of a segmented reduction. Items and offsets are taken in their merged order, so that equal
// tiles are equal work however the segments are skewed (Merrill and Garland, "Merge-based Parallel
// Sparse Matrix-Vector Multiplication", SC 2016). Rows are never empty, so only their items count.

import lanework::lib::grid::{Invocation, thread_index};
import linker::span_totals_len;
import package::engine::span_totals::span_totals;
import package::segmented::cuts::{item_count, offset_at, offset_count, row_width};
import workgroup::THREADS;

// The items and offsets in a tile.
@hook const STEP: u32;

// The items and the cuts before a tile.
struct Corner {
    item: u32,
    cut: u32,
}

fn tile_count() -> u32 {
    return (item_count() + offset_count()) / STEP + 1u;
}

// The corners lie backwards from the end of the spans' totals, which spares a binding.
fn corner_word(tile: u32) -> u32 {
    return span_totals_len() - 1u - tile;
}

fn cuts_before(tile: u32, by_rows: bool) -> u32 {
    if by_rows {
        return (min(tile * STEP, item_count() + 1u) + row_width() - 1u) / row_width();
    }
    return span_totals[corner_word(tile)];
}

// It is apart from `cuts_before` so that nothing waits for that load until the corner is needed.
fn corner_at(tile: u32, cut: u32, by_rows: bool) -> Corner {
    return Corner(min(tile * STEP - select(cut, 0u, by_rows), item_count()), cut);
}

// Every tile bisects the same range, so cuts never fall from one to the next even if the offsets are not sorted. The
// narrower search of merge/path.wgsl does not promise that.
@compute @workgroup_size(THREADS)
fn find_corners(at: Invocation) {
    let tile = thread_index(at);
    if tile > tile_count() {
        return;
    }
    var low = 0u;
    var high = offset_count();
    while low < high {
        let middle = low + (high - low) / 2u;
        if offset_at(middle) + middle < tile * STEP {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    span_totals[corner_word(tile)] = low;
}
