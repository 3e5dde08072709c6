// Reduces the segments of an input that is larger than a binding. Each chunk has been scanned inclusively, so a segment's
// total is the result of its last item.

import lanework::lib::grid::{Invocation, thread_index};
import linker::{grid_len, pick_params, scanned_start};
import operator::empty;
import package::engine::{output::write_output, results::store_result};
import package::segmented::cuts::{offset_at, offset_count, row_count, row_width};
import result::{Cell, PER_CELL, from_cell};
import workgroup::THREADS;

struct PickParams {
    // The items that have been scanned.
    origin: u32,
    capacity: u32,
    // The first of the segments whose offsets and totals are bound.
    first_segment: u32,
}

@group(0) @binding(0) var<storage> scanned: array<Cell>;

@compute @workgroup_size(THREADS)
fn pick_totals(at: Invocation) {
    let own = thread_index(at);
    let row = pick_params().first_segment + own;
    var ends = vec2(row, row + 1u) * row_width();
    var exists = own + 1u < offset_count();
    if row_width() == 0u {
        ends = vec2(offset_at(own), offset_at(own + 1u));
    } else {
        exists = row < row_count();
    }
    if !exists || own >= grid_len() {
        return;
    }
    let last = ends.y - 1u - pick_params().origin;
    if ends.y <= ends.x {
        write_output(own, empty());
    } else if last < pick_params().capacity {
        store_result(own, from_cell(scanned[(scanned_start() + last) / PER_CELL], scanned_start() + last));
    }
}
