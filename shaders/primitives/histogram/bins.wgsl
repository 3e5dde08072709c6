// Which bin a key goes in.

import key::Type as Key;
import linker::{bin_params, counts_len};

// Bins of one width for floats, or else a bin for each integer.
@hook const IS_EVEN: bool;

const NO_BIN = 0xffffffffu;

@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;

@if(!IS_EVEN) struct BinParams {
    // The bits of the key of bin 0.
    first: u32,
}

@if(!IS_EVEN) fn bin_of(key: Key) -> u32 {
    let first = bin_params().first;
    return select(bitcast<u32>(key) - first, NO_BIN, key < bitcast<Key>(first));
}

// A float is placed by an estimate, and where that is too near an edge to be sure, by the exact edges
// that find_edges.wgsl has found.
@if(IS_EVEN) struct BinParams {
    // The ordinals of the least and the greatest key in a bin.
    first: i32,
    last: i32,
    // A power of two that brings the range near 1, where nothing overflows.
    scale: f32,
    scaled_low: f32,
    bins_per_unit: f32,
    // The most bins that the estimate can be out by.
    slack: f32,
}

@group(0) @binding(2) var<storage> edges: array<i32>;

// Floats in their order, with both zeros as 0. By bits, because a driver may assume that floats are
// never NaN or infinite, and may flush small ones to zero.
fn ordinal_of(key: f32) -> i32 {
    let size = bitcast<i32>(key) & 0x7fffffff;
    return select(size, -size, bitcast<i32>(key) < 0);
}

@if(IS_EVEN) fn bin_of(key: f32) -> u32 {
    let bins = bin_params();
    // The `max` also keeps a compiler from multiplying out the difference, which would round far worse.
    let estimate = max(key * bins.scale - bins.scaled_low, 0.0) * bins.bins_per_unit;
    let is_finite = (bitcast<u32>(key) << 1u) < 0xff000000u;
    // One that is clearly past the last bin is dropped by the caller.
    var bin = u32(estimate);
    if !(is_finite & (abs(fract(estimate) - 0.5) < 0.5 - bins.slack)) {
        bin = exact_bin_of(ordinal_of(key), estimate);
    }
    return bin;
}

fn exact_bin_of(ordinal: i32, estimate: f32) -> u32 {
    let bins = bin_params();
    var bin = NO_BIN;
    if (ordinal >= bins.first) & (ordinal <= bins.last) {
        let most = min(u32(min(estimate + bins.slack, 2e9)), counts_len() - 1u);
        bin = min(u32(max(estimate - bins.slack, 0.0)), most);
        if bin < most {
            bin = search(ordinal, bin, most);
        }
    }
    return bin;
}

// The last bin from `least` to `most` that starts at or before `ordinal`.
fn search(ordinal: i32, least: u32, most: u32) -> u32 {
    var bin = least;
    for (var step = 1u << firstLeadingBit(most - least); step != 0u; step /= 2u) {
        let next = min(bin + step, most);
        bin = select(bin, next, edges[next] <= ordinal);
    }
    return bin;
}
