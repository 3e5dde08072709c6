// Writes a sorted tile out, fetching each key and value from where it came from.

import package::merge_sort::compare::{held_key, hold_key};
import package::merge_sort::stage::{ITEMS, KEEPS_SOURCES, Tile, item_at, stage, staged_key};
import package::merge_sort::tile::IS_SEGMENTED;
import package::sort::keys::write_key;
import package::sort::params::call;
import package::sort::payload::{Payload, load_payload_or_output, store_payload};
@if(IS_SEGMENTED) import package::sort::segments::{cut, segment_at};
import staged::Type as Staged;
import workgroup::THREADS;

@if(!IS_SEGMENTED) fn segment_begin(item: u32, segments: vec2<u32>) -> u32 {
    return 0u;
}

@if(IS_SEGMENTED) fn segment_begin(item: u32, segments: vec2<u32>) -> u32 {
    if call().is_within_segment == 0u {
        return 0u;
    }
    return cut(segment_at(item, segments));
}

// Writes the result on the stage from `first` on.
fn store_tile(rank: u32, tile: Tile, first: u32, segments: vec2<u32>) {
    var own_keys: array<Staged, ITEMS>;
    var payloads: array<Payload, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let at = min(rank + k * THREADS, tile.len - 1u);
        if KEEPS_SOURCES {
            let source = item_at(tile, stage[at]);
            own_keys[k] = hold_key(source);
            payloads[k] = load_payload_or_output(source, segment_begin(source, segments));
        } else {
            own_keys[k] = staged_key(at);
        }
    }
    // In place, all must be read before any is written.
    storageBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if rank + k * THREADS < tile.len {
            write_key(first + rank + k * THREADS, held_key(own_keys[k]));
            store_payload(first + rank + k * THREADS, payloads[k]);
        }
    }
}
