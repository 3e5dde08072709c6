// Turns rows or offsets into a bit for each item of a chunk, which is all that a scan needs of them.

import lanework::lib::grid::{Invocation, thread_index};
import linker::mark_params;
import package::segmented::cuts::{item_count, offset_at, offset_count, row_count, row_starts_from, row_width};
import workgroup::THREADS;

// The words that a thread writes, and the offsets that it marks.
@hook const ITEMS: u32;

struct MarkParams {
    // The chunk.
    origin: u32,
    capacity: u32,
    // 1 if the offsets that are bound begin with the first.
    has_first_offset: u32,
}

// Bit i is set if there is a cut before item i.
@group(0) @binding(0) var<storage, read_write> marks: array<atomic<u32>>;
// The first and the last cut. Items outside them are in no segment.
@group(0) @binding(1) var<storage, read_write> bounds: array<u32, 2>;

// The nearest place in the chunk.
fn in_chunk(cut: u32) -> u32 {
    return min(max(cut, mark_params().origin) - mark_params().origin, mark_params().capacity);
}

// Marks rows, or else clears the marks for `mark_offsets`.
@compute @workgroup_size(THREADS)
fn start_marks(at: Invocation) {
    let first = thread_index(at) / THREADS * THREADS * ITEMS + at.local;
    let has_rows = row_width() != 0u;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let word = first + k * THREADS;
        if word <= in_chunk(item_count()) / 32u {
            atomicStore(&marks[word], select(0u, row_starts_from(mark_params().origin + 32u * word), has_rows));
        }
    }
    if first == 0u {
        bounds = array(0u, select(0u, in_chunk(row_count() * row_width()), has_rows));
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
    if first == 0u && mark_params().has_first_offset != 0u {
        bounds[0] = in_chunk(cuts[0]);
    }
    if first + ITEMS >= offset_count() {
        bounds[1] = in_chunk(cuts[ITEMS - 1u]);
    }
    var bits = 0u;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        // A chunk begins on a word.
        let cut = cuts[k] - mark_params().origin;
        bits |= select(0u, 1u << (cut % 32u), cut <= mark_params().capacity);
        if (k + 1u == ITEMS || cuts[(k + 1u) % ITEMS] / 32u != cuts[k] / 32u) && bits != 0u {
            atomicOr(&marks[cut / 32u], bits);
            bits = 0u;
        }
    }
}
