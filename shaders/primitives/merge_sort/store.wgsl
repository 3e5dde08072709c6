// Writes a sorted tile out, fetching each key and value from where it came from.

import package::merge_sort::compare::held_key;
import package::merge_sort::stage::{
    IS_SEGMENTED, ITEMS, Items, KEEPS_SOURCES, Keys, TILE, Tile, item_at, load_keys, stage, staged_key,
};
import package::sort::keys::{are_keys_in_place, write_key};
import package::sort::params::call;
import package::sort::payload::{Payload, are_values_in_place, load_output};
@if(IS_SEGMENTED) import package::sort::segments::{cut, segment_at};
import workgroup::THREADS;

// What travels with key `i`, and how that is written to its place.
@hook fn load_payload(i: u32, segment_begin: u32) -> Payload;
@hook fn store_payload(place: u32, payload: Payload);

alias Payloads = array<Payload, ITEMS>;

@if(!IS_SEGMENTED) fn segment_begins(items: Items, segments: vec2<u32>) -> Items {
    return Items();
}

@if(IS_SEGMENTED) fn segment_begins(items: Items, segments: vec2<u32>) -> Items {
    var begins: Items;
    if call().is_within_segment != 0u {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            begins[k] = cut(segment_at(items[k], segments));
        }
    }
    return begins;
}

fn load_payloads(items: Items, segments: vec2<u32>, may_be_in_place: bool) -> Payloads {
    var payloads: Payloads;
    if may_be_in_place && are_values_in_place() {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            payloads[k] = load_output(items[k]);
        }
    } else {
        let begins = segment_begins(items, segments);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            payloads[k] = load_payload(items[k], begins[k]);
        }
    }
    return payloads;
}

fn write_tile(rank: u32, own_keys: Keys, payloads: Payloads, first: u32, len: u32) {
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if (len == TILE) | (rank + k * THREADS < len) {
            write_key(first + rank + k * THREADS, held_key(own_keys[k]));
            store_payload(first + rank + k * THREADS, payloads[k]);
        }
    }
}

// Writes the result on the stage from `first` on.
fn store_tile(rank: u32, tile: Tile, first: u32, segments: vec2<u32>, may_be_in_place: bool) {
    var own_keys: Keys;
    var payloads: Payloads;
    if KEEPS_SOURCES {
        var items: Items;
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            items[k] = item_at(tile, min(stage[rank + k * THREADS], tile.len - 1u));
        }
        own_keys = load_keys(items, may_be_in_place);
        payloads = load_payloads(items, segments, may_be_in_place);
    } else {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            own_keys[k] = staged_key(rank + k * THREADS);
        }
    }
    // In place, all must be read before any is written. NVIDIA makes this a fence across the whole device.
    if may_be_in_place && (are_keys_in_place() | are_values_in_place()) {
        storageBarrier();
    }
    if !KEEPS_SOURCES && tile.len == TILE {
        write_tile(rank, own_keys, payloads, first, TILE);
    } else {
        // Keeps the loads together; see engine/blocks.wgsl.
        workgroupBarrier();
        write_tile(rank, own_keys, payloads, first, tile.len);
    }
}
