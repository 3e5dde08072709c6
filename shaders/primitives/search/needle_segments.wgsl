// The needles of segment n are looked for among the keys of segment n.

import linker::{needle_offsets_len, needle_offsets_start, needle_params, needles_len};
import package::segmented::cuts::{offset_at, offset_count, row_count, row_width};

struct NeedleParams {
    // The needles in every segment, or 0 if there are offsets.
    width: u32,
}

@group(0) @binding(9) var<storage> needle_offsets: array<u32>;

const NO_SEGMENT = 0xffffffffu;

fn segment_of_needle(i: u32) -> u32 {
    let width = needle_params().width;
    if width != 0u {
        return select(NO_SEGMENT, i / width, i / width < needles_len() / width);
    }
    var passed = 0u;
    var end = needle_offsets_len();
    while passed < end {
        let probe = passed + (end - passed) / 2u;
        if needle_offsets[needle_offsets_start() + probe] <= i {
            passed = probe + 1u;
        } else {
            end = probe;
        }
    }
    return select(NO_SEGMENT, passed - 1u, (passed < needle_offsets_len()) & (i < needles_len()));
}

// A segment that a GPU length leaves out is empty, and lies where the others end.
fn keys_of_segment(segment: u32) -> vec2<u32> {
    let cuts = vec2(segment, max(segment, segment + 1u));
    if row_width() != 0u {
        return min(cuts, vec2(row_count())) * row_width();
    }
    let last = max(offset_count(), 1u) - 1u;
    let begin = offset_at(min(cuts.x, last));
    return select(vec2(0u), vec2(begin, max(offset_at(min(cuts.y, last)), begin)), offset_count() != 0u);
}
