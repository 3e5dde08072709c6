// Reduces into bins by atomics: first in workgroup memory, and from there in storage. `finish_bins` then turns those
// totals into results.

import lanework::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import linker::grid_len;
import operator::{TALLY_WORDS, empty, tally_from_words, tally_to_words};
import package::engine::output::write_output;
import package::into_bins::runs::{TILE, bin_count, load_run, window};
import workgroup::THREADS;

// The items that a thread holds at a time.
@hook const ITEMS: u32;
// The cells of one total, in the modules `local` and `global` of cells.wgsl. It is odd, to spread them over the banks.
@hook const STRIDE: u32;
// The totals that `add_by_slots` keeps in workgroup memory.
@hook const SLOTS: u32;

alias Words = array<u32, TALLY_WORDS>;

// XOR with the identity leaves zeros for it, and turns any minimum or maximum into an unsigned maximum.
fn flipped(words: Words) -> Words {
    let identity = tally_to_words(empty());
    var own: Words;
    /* @unroll */ for (var k = 0u; k < TALLY_WORDS; k++) {
        own[k] = words[k] ^ identity[k];
    }
    return own;
}

fn clear_local(cells: u32, rank: u32) {
    for (var at = rank; at < cells; at += THREADS) {
        local::clear_cell(at);
    }
}

fn workgroup_count(group: Workgroup) -> u32 {
    return group.count.x * group.count.y * group.count.z;
}

// For bins that all fit workgroup memory.
@compute @workgroup_size(THREADS)
fn add_locally(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let copies = window().copies;
    clear_local(window().len * copies * STRIDE, rank);
    workgroupBarrier();
    for (var tile = workgroup_index(group) * TILE; tile < grid_len(); tile += workgroup_count(group) * TILE) {
        let run = load_run(tile + rank);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            if run.places[k] < window().len {
                let total = run.places[k] * copies + (rank & (copies - 1u));
                local::add_tally(total * STRIDE, flipped(tally_to_words(run.tallies[k])));
            }
        }
    }
    workgroupBarrier();
    for (var at = rank; at < window().len * copies * STRIDE; at += THREADS) {
        let copy = (at / STRIDE) & (copies - 1u);
        if copy != 0u {
            local::merge_cell(at - copy * STRIDE, at % STRIDE, local::cell_at(at));
        }
    }
    workgroupBarrier();
    for (var at = rank; at < window().len * STRIDE; at += THREADS) {
        global::merge_cell(at, at % STRIDE, local::cell_at(at / STRIDE * copies * STRIDE + at % STRIDE));
    }
}

// One more than the bin that has each slot in this tile, or 0.
var<workgroup> slot_owners: array<atomic<u32>, SLOTS>;

// Neighbouring bins never share a slot, and bins a power of two apart seldom do.
fn slot_of(bin: u32) -> u32 {
    return (bin ^ (bin / SLOTS) ^ (bin / SLOTS / SLOTS)) % SLOTS;
}

// For any number of bins. Additions to one word of storage queue up, so those that a tile often meets are likely
// to win a slot in workgroup memory.
@compute @workgroup_size(THREADS)
fn add_by_slots(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    clear_local(SLOTS * STRIDE, rank);
    for (var tile = workgroup_index(group) * TILE; tile < grid_len(); tile += workgroup_count(group) * TILE) {
        workgroupBarrier();
        for (var slot = rank; slot < SLOTS; slot += THREADS) {
            atomicStore(&slot_owners[slot], 0u);
        }
        let run = load_run(tile + rank);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            if run.places[k] < window().len && atomicLoad(&slot_owners[slot_of(run.places[k])]) == 0u {
                atomicStore(&slot_owners[slot_of(run.places[k])], run.places[k] + 1u);
            }
        }
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            let bin = run.places[k];
            if bin < window().len {
                let words = flipped(tally_to_words(run.tallies[k]));
                if atomicLoad(&slot_owners[slot_of(bin)]) == bin + 1u {
                    local::add_tally(slot_of(bin) * STRIDE, words);
                } else {
                    global::add_tally(bin * STRIDE, words);
                }
            }
        }
        workgroupBarrier();
        for (var at = rank; at < SLOTS * STRIDE; at += THREADS) {
            let bin = atomicLoad(&slot_owners[at / STRIDE]) - 1u;
            global::merge_cell(bin * STRIDE + at % STRIDE, at % STRIDE, local::cell_at(at));
            local::clear_cell(at);
        }
    }
}

@compute @workgroup_size(THREADS)
fn finish_bins(at: Invocation) {
    let stride = at.groups.x * at.groups.y * at.groups.z * THREADS;
    for (var bin = thread_index(at); bin < window().len; bin += stride) {
        write_output(window().first + bin, tally_from_words(flipped(global::tally_at(bin * STRIDE))));
    }
}
