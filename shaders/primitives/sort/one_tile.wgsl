// Sorts at most a tile of keys by every digit in one dispatch. Where an input is bound empty, the
// work is in place and its output is read.

import key::Type as Key;
import linker::{grid_len, keys_len, keys_start, sort_params, sorted_keys_start};
import package::sort::keys::{ITEMS, SortParams, keys, padding_key, sorted_keys};
import package::sort::payload::{PAYLOAD_ITEMS, load_payload_or_output, store_payload};
import package::sort::rank::{TEAM, exchange, exchange_keys, first_slot, rank_keys};
import workgroup::{THREADS, Thread, thread_rank};

@compute @workgroup_size(THREADS)
fn sort_one_tile(thread: Thread) {
    if grid_len() == 0u {
        return;
    }
    let slot = first_slot(thread_rank(thread));
    var own_keys: array<Key, ITEMS>;
    var payloads: array<u32, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = min(slot + k * TEAM, grid_len() - 1u);
        let key = select(keys[keys_start() + i], sorted_keys[sorted_keys_start() + i], keys_len() == 0u);
        own_keys[k] = select(padding_key(), key, slot + k * TEAM < grid_len());
        payloads[k] = load_payload_or_output(i);
    }
    storageBarrier();

    for (var bit = sort_params().first_bit; bit < sort_params().end_bit; bit += 8u) {
        let ranks = rank_keys(thread, own_keys, bit).ranks;
        own_keys = exchange_keys(own_keys, ranks, slot, TEAM);
        if PAYLOAD_ITEMS != 0u {
            payloads = exchange(payloads, ranks, slot, TEAM);
        }
    }

    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if slot + k * TEAM < grid_len() {
            sorted_keys[sorted_keys_start() + slot + k * TEAM] = own_keys[k];
            store_payload(slot + k * TEAM, payloads[k]);
        }
    }
}
