// Each segment has a row of places in the output. In a top-k they are for its first keys in sorted order,
// and otherwise for its keys of the given ranks.

import key::Type as Key;
import lanework::lib::wide::{u64_div, u64_mul};
import linker::place_params;
import package::sort::keys::write_key;

// Whether the places are for `ranks`, and have no indices.
@hook const TAKES_RANKS: bool;
@if(TAKES_RANKS) import linker::{ranks_len, ranks_start};
@if(!TAKES_RANKS) import linker::{indices_start, k_len};

struct PlaceParams {
    // The places in a row.
    stride: u32,
    // If not 0, a rank is so many parts of the way from the first key to the last.
    parts: u32,
}

const NO_INDEX = 0xffffffffu;

fn stride() -> u32 {
    return place_params().stride;
}

@if(!TAKES_RANKS) @group(0) @binding(1) var<storage, read_write> indices: array<u32>;

// How many places a segment of `len` keys may fill.
@if(!TAKES_RANKS) fn place_count(len: u32) -> u32 {
    return min(k_len(), len);
}

// Which key of the sorted segment a place is for. There may be no such key.
@if(!TAKES_RANKS) fn rank_for(place: u32, len: u32) -> u32 {
    return place;
}

@if(!TAKES_RANKS) fn write_place(at: u32, key: Key, index: u32) {
    write_key(at, key);
    indices[indices_start() + at] = index;
}

@if(TAKES_RANKS) @group(0) @binding(0) var<storage> ranks: array<u32>;

@if(TAKES_RANKS) fn place_count(len: u32) -> u32 {
    return ranks_len();
}

@if(TAKES_RANKS) fn rank_for(place: u32, len: u32) -> u32 {
    var rank = ranks[ranks_start() + place];
    if place_params().parts != 0u {
        rank = u64_div(u64_mul(vec2(rank, 0u), vec2(len - 1u, 0u)), vec2(place_params().parts, 0u)).x;
    }
    return rank;
}

@if(TAKES_RANKS) fn write_place(at: u32, key: Key, index: u32) {
    write_key(at, key);
}
