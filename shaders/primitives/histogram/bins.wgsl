// Which bins a thread's keys go in.

import key::{Cell, PER_CELL, Type as Key, from_cell, unpack};
import linker::{bin_params, listed_start};

// The keys that a thread holds at a time.
@hook const ITEMS: u32;
@hook const ARE_FLOATS: bool;
// Whether the caller lists the edges. If not, floats have bins of one width, and each integer has its own.
@hook const IS_LISTED: bool;
@hook fn bin_count() -> u32;

const IS_EVEN = ARE_FLOATS && !IS_LISTED;
const IS_BY_INTEGER = !ARE_FLOATS && !IS_LISTED;

const NO_BIN = 0xffffffffu;

alias Keys = array<Key, ITEMS>;
// Any from `bin_count()` up is no bin.
alias Bins = array<u32, ITEMS>;

@if(IS_BY_INTEGER) struct BinParams {
    // The bits of the key of bin 0.
    first: u32,
}

@if(IS_BY_INTEGER) fn bins_of(keys: Keys) -> Bins {
    let first = bin_params().first;
    var bins: Bins;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        bins[k] = select(bitcast<u32>(keys[k]) - first, NO_BIN, keys[k] < bitcast<Key>(first));
    }
    return bins;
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
    // The most bins that an estimate can be out by.
    slack: f32,
    // The greatest power of two in the number of edges that so much, either way, can take in.
    first_step: u32,
    // The same estimate in ticks, of which a bin has 2^n and all the bins at most 2^23.
    tick_bits: u32,
    ticks_per_unit: f32,
    // 2^23 and the slack in ticks. A float that is added to 2^23 has its whole part in its low bits.
    tick_origin: f32,
}

@group(0) @binding(2) var<storage> edges: array<i32>;

// Floats in their order, with both zeros as 0. By bits, because a driver may assume that floats are
// never NaN or infinite, and may flush small ones to zero.
fn ordinal_of(key: f32) -> i32 {
    let size = bitcast<i32>(key) & 0x7fffffff;
    return select(size, -size, bitcast<i32>(key) < 0);
}

const BITS_OF_2_TO_THE_23 = 0x4b000000u;

// The `max` also keeps a compiler from multiplying out the difference, which would round far worse.
fn units_of(key: f32) -> f32 {
    return max(key * bin_params().scale - bin_params().scaled_low, 0.0);
}

// One test for all the keys keeps branches out of the usual way.
@if(IS_EVEN) fn bins_of(keys: Keys) -> Bins {
    let even = bin_params();
    var bins: Bins;
    var nearest_edge = 0xffffffffu;
    var largest = 0u;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        // The last tick that the key can be at. The first is twice the slack before.
        let tick = bitcast<u32>(units_of(keys[k]) * even.ticks_per_unit + even.tick_origin);
        bins[k] = (tick >> even.tick_bits) - (BITS_OF_2_TO_THE_23 >> even.tick_bits);
        nearest_edge = min(nearest_edge, tick & ((1u << even.tick_bits) - 1u));
        largest = max(largest, bitcast<u32>(keys[k]) << 1u);
    }
    let are_finite = largest < 0xff000000u;
    if !are_finite | (nearest_edge < 2u * (bitcast<u32>(even.tick_origin) - BITS_OF_2_TO_THE_23)) {
        bins = exact_bins_of(keys);
    }
    return bins;
}

// Searches for the last bin that starts at or before each key, from the first that it can be in.
fn exact_bins_of(keys: Keys) -> Bins {
    let even = bin_params();
    var bins: Bins;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        bins[k] = min(u32(max(units_of(keys[k]) * even.bins_per_unit - even.slack, 0.0)), bin_count() - 1u);
    }
    for (var step = even.first_step; step != 0u; step /= 2u) {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            let next = min(bins[k] + step, bin_count() - 1u);
            bins[k] = select(bins[k], next, edges[next] <= ordinal_of(keys[k]));
        }
    }
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let ordinal = ordinal_of(keys[k]);
        bins[k] = select(NO_BIN, bins[k], (ordinal >= even.first) & (ordinal <= even.last));
    }
    return bins;
}

@if(IS_LISTED) struct BinParams {
    // 1 if the last bin takes its upper edge too.
    includes_end: u32,
}

// One more than there are bins.
@group(0) @binding(3) var<storage> listed: array<Cell>;

@if(ARE_FLOATS) fn order_of(key: Key) -> i32 { return ordinal_of(key); }
@if(!ARE_FLOATS) fn order_of(key: Key) -> Key { return key; }

fn edge_at(bin: u32) -> Key {
    let at = listed_start() + bin;
    return unpack(from_cell(listed[at / PER_CELL], at));
}

// Searches for the last bin that starts at or before each key.
@if(IS_LISTED) fn bins_of(keys: Keys) -> Bins {
    var bins = Bins();
    for (var step = 1u << firstLeadingBit(bin_count()); step != 0u; step /= 2u) {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            let next = min(bins[k] + step, bin_count() - 1u);
            bins[k] = select(bins[k], next, order_of(edge_at(next)) <= order_of(keys[k]));
        }
    }
    let start = order_of(edge_at(0u));
    let end = order_of(edge_at(bin_count()));
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let own = order_of(keys[k]);
        let is_within = (own >= start) & ((own < end) | ((own == end) & (bin_params().includes_end != 0u)));
        bins[k] = select(NO_BIN, bins[k], is_within);
    }
    return bins;
}
