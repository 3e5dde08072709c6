// Adds to bins that do not fit workgroup memory. Additions to one word of storage queue up, so the
// bins that a workgroup keeps meeting get a counter of their own there.

import linker::{counts_len, counts_start};
import package::histogram::bins::NO_BIN;
import workgroup::THREADS;

// The counters that each thread looks after.
const OWN_SLOTS = 4u;
const SLOTS = OWN_SLOTS * THREADS;

@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;

var<workgroup> slot_bins: array<atomic<u32>, SLOTS>;
var<workgroup> slot_counts: array<atomic<u32>, SLOTS>;

// Neighbouring bins never share a slot, and bins a power of two apart seldom do.
fn slot_of(bin: u32) -> u32 {
    return (bin ^ (bin / SLOTS) ^ (bin / SLOTS / SLOTS)) % SLOTS;
}

fn clear_slots(rank: u32) {
    /* @unroll */ for (var k = 0u; k < OWN_SLOTS; k++) {
        atomicStore(&slot_bins[rank + k * THREADS], NO_BIN);
        atomicStore(&slot_counts[rank + k * THREADS], 0u);
    }
}

// Of the bins that claim a free slot, any one gets it. A barrier must stand between this and `add_to_bin`.
fn claim_slot(bin: u32) {
    if atomicLoad(&slot_bins[slot_of(bin)]) == NO_BIN {
        atomicStore(&slot_bins[slot_of(bin)], bin);
    }
}

fn add_to_bin(bin: u32, count: u32) {
    if bin < counts_len() {
        if atomicLoad(&slot_bins[slot_of(bin)]) == bin {
            atomicAdd(&slot_counts[slot_of(bin)], count);
        } else {
            atomicAdd(&counts[counts_start() + bin], count);
        }
    }
}

// Adds the counters to their bins. One that has counted more than a single key keeps its slot.
fn flush_slots(rank: u32) {
    /* @unroll */ for (var k = 0u; k < OWN_SLOTS; k++) {
        let slot = rank + k * THREADS;
        let count = atomicExchange(&slot_counts[slot], 0u);
        if count != 0u {
            atomicAdd(&counts[counts_start() + atomicLoad(&slot_bins[slot])], count);
        }
        if count < 2u {
            atomicStore(&slot_bins[slot], NO_BIN);
        }
    }
}
