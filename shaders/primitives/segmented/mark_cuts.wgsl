// Turns rows or offsets into a bit for each item, which is all that a scan needs of them.

import lanework::lib::grid::{Invocation, thread_index};
import package::segmented::cuts::{item_count, offset_at, offset_count, row_count, row_starts_from, row_width};
import workgroup::THREADS;

// The words that a thread writes, and the offsets that it marks.
@hook const ITEMS: u32;

// Bit i is set if there is a cut before item i.
@group(0) @binding(0) var<storage, read_write> marks: array<atomic<u32>>;
// The first and the last cut. Items outside them are in no segment.
@group(0) @binding(1) var<storage, read_write> bounds: vec2<u32>;

// Marks rows, or else clears the marks for `mark_offsets`.
@compute @workgroup_size(THREADS)
fn start_marks(at: Invocation) {
    let first = thread_index(at) / THREADS * THREADS * ITEMS + at.local;
    let has_rows = row_width() != 0u;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let word = first + k * THREADS;
        if word <= item_count() / 32u {
            atomicStore(&marks[word], select(0u, row_starts_from(32u * word), has_rows));
        }
    }
    if first == 0u {
        bounds = vec2(0u, select(0u, row_count() * row_width(), has_rows));
        if offset_count() != 0u {
            bounds = vec2(offset_at(0u), offset_at(offset_count() - 1u));
        }
    }
}

// Neighbouring offsets that fall in one word are marked together.
@compute @workgroup_size(THREADS)
fn mark_offsets(at: Invocation) {
    let first = thread_index(at) * ITEMS;
    if first >= offset_count() {
        return;
    }
    var cuts: array<u32, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        cuts[k] = offset_at(min(first + k, offset_count() - 1u));
    }
    var bits = 0u;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        bits |= 1u << (cuts[k] % 32u);
        if k + 1u == ITEMS || cuts[(k + 1u) % ITEMS] / 32u != cuts[k] / 32u {
            atomicOr(&marks[cuts[k] / 32u], bits);
            bits = 0u;
        }
    }
}
