// The input again, 16 bytes at a time. A kernel that does little but read cannot keep the fastest
// memory busy with narrower loads.

import item::{Raw as RawItem, from_words, pack};
import linker::{quads_len, quads_start};

// The items in a quad: 4, 8 or 16.
@hook const PER_QUAD: u32;

// The whole quads that lie in the input, or some of them.
@group(0) @binding(5) var<storage> quads: array<vec4<u32>>;

alias Quad = vec4<u32>;

fn quad_count() -> u32 {
    return quads_len();
}

fn read_quad(index: u32) -> Quad {
    return quads[quads_start() + index];
}

@if(PER_QUAD == 4u) fn item_of_quad(quad: Quad, k: u32) -> RawItem {
    return quad[k];
}

@if(PER_QUAD > 4u) fn item_of_quad(quad: Quad, k: u32) -> RawItem {
    return pack(from_words(array(quad[k * 4u / PER_QUAD] >> (k * (128u / PER_QUAD) % 32u))));
}
