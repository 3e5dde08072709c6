// Where segments meet. Cut n lies where segment n - 1 ends and segment n begins.

import linker::{cut_params, items_len, offsets_len, offsets_start};

struct CutParams {
    // The length of every segment, or 0 if there are offsets.
    width: u32,
}

@group(0) @binding(2) var<storage> offsets: array<u32>;

fn item_count() -> u32 {
    return items_len();
}

fn offset_count() -> u32 {
    return offsets_len();
}

fn raw_offset_at(n: u32) -> u32 {
    return offsets[offsets_start() + n];
}

fn offset_at(n: u32) -> u32 {
    return min(raw_offset_at(n), items_len());
}

fn row_width() -> u32 {
    return cut_params().width;
}

// A row that a GPU length cuts short is left out.
fn row_count() -> u32 {
    return items_len() / row_width();
}

// Bit k is set if a row begins at item `first + k`.
fn row_starts_from(first: u32) -> u32 {
    var every_row = 1u;
    /* @unroll */ for (var doublings = 0u; doublings < 5u; doublings++) {
        let distance = min(row_width(), 32u) << doublings;
        every_row |= select(0u, every_row << distance, distance < 32u);
    }
    let gap = row_width() - 1u - (first + row_width() - 1u) % row_width();
    return select(0u, every_row << gap, gap < 32u);
}
