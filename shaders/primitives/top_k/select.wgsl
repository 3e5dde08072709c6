// Radix selection from long segments. Its time does not depend on the keys.
//
// One workgroup does all for a segment of one block. Longer ones take a dispatch for each byte of the
// threshold, and for a top-k, two more: one to tally each block's keys that make it, and one to write them.

import lanework::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import linker::{grid_len, select_params, whole_len};
import package::sort::order::{Bits, last_key, unordered};
import package::sort::segments::{Block, block_at, dealing, has_offsets};
import package::top_k::places::{NO_INDEX, place_count, rank_for, stride, write_place};
import package::top_k::threshold::{BYTES, DIGITS, OWN_DIGITS, OwnCounts, Threshold, count_next_byte, with_next_byte};
@if(!TAKES_RANKS) import package::top_k::winners::{tally_keys, total_of, write_winners};
import workgroup::{THREADS, Thread, thread_rank};

// The other entry points.
@if(!TAKES_RANKS) import package::top_k::groups::{best_of_groups, gather_groups, locate_winners};
// What fills the hooks of the workgroup's scan.
import package::engine::count::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};

// See places.wgsl.
@hook const TAKES_RANKS: bool;

struct SelectParams {
    // The bytes of the threshold that earlier dispatches have counted.
    known_bytes: u32,
    // Which of the ranks is being found.
    place: u32,
    // The blocks in earlier chunks of an input that is larger than a binding.
    earlier_blocks: u32,
}

// For each segment of several blocks, the counts of each byte. They start as zeros.
@group(0) @binding(5) var<storage, read_write> histograms: array<atomic<u32>>;
// For each block, its keys that come before the threshold, and those that tie with it.
@if(!TAKES_RANKS) @group(0) @binding(7) var<storage, read_write> tallies: array<vec2<u32>>;

fn len_of(block: Block) -> u32 {
    return select(block.segment.y - block.segment.x, whole_len(), dealing().is_whole != 0u);
}

// The threshold is this one of the sorted keys, counting from 1. It is 0 if there is none.
@if(!TAKES_RANKS) fn wanted_of(block: Block) -> u32 {
    return place_count(len_of(block));
}

@if(TAKES_RANKS) fn wanted_of(block: Block) -> u32 {
    let rank = rank_for(select_params().place, len_of(block));
    return select(0u, rank + 1u, (rank < len_of(block)) & (select_params().place < place_count(len_of(block))));
}

// The workgroup's block, or one with no keys if the dispatch has nothing to do for it.
fn block_of(group: Workgroup, takes_lone_blocks: bool) -> Block {
    var block = Block();
    if workgroup_index(group) < grid_len() {
        block = block_at(workgroup_index(group));
    }
    let is_lone = block.slots.y - block.slots.x == 1u;
    if wanted_of(block) == 0u || (has_offsets() && is_lone != takes_lone_blocks) {
        block.keys = vec2(0u);
    }
    return block;
}

fn histogram_of(block: Block, byte: u32) -> u32 {
    // No two segments that are longer than a block begin in the same block's worth of the input.
    return (select(block.owner, block.segment.x / dealing().block, has_offsets()) * BYTES + byte) * DIGITS;
}

fn threshold_so_far(thread: Thread, block: Block) -> Threshold {
    var threshold = Threshold(Bits(), Bits(), wanted_of(block));
    for (var byte = 0u; byte < select_params().known_bytes; byte++) {
        var counts: OwnCounts;
        /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
            counts[d] = atomicLoad(&histograms[histogram_of(block, byte) + thread_rank(thread) * OWN_DIGITS + d]);
        }
        threshold = with_next_byte(thread, threshold, byte, counts);
    }
    return threshold;
}

@if(TAKES_RANKS) fn write_block(thread: Thread, block: Block, threshold: Threshold, earlier: vec2<u32>) {
    if thread_rank(thread) == 0u && block.keys.x == block.segment.x {
        write_place(block.owner * stride() + select_params().place, unordered(threshold.bits), NO_INDEX);
    }
}

@if(!TAKES_RANKS) fn write_block(thread: Thread, block: Block, threshold: Threshold, earlier: vec2<u32>) {
    write_winners(thread, block, threshold, earlier);
}

// The tallies of the segment's earlier blocks.
@if(TAKES_RANKS) fn tally_before(rank: u32, slot: u32, block: Block) -> vec2<u32> {
    return vec2(0u);
}

@if(!TAKES_RANKS) fn tally_before(rank: u32, slot: u32, block: Block) -> vec2<u32> {
    var sum = vec2(0u);
    for (var earlier = block.slots.x + rank; earlier < select_params().earlier_blocks + slot; earlier += THREADS) {
        sum += tallies[earlier];
    }
    return total_of(rank, sum);
}

@compute @workgroup_size(THREADS)
fn pad_places(at: Invocation) {
    if thread_index(at) < grid_len() {
        write_place(thread_index(at), last_key(), NO_INDEX);
    }
}

@compute @workgroup_size(THREADS)
fn select_alone(group: Workgroup, thread: Thread) {
    let block = block_of(group, true);
    if block.keys.x < block.keys.y {
        var threshold = Threshold(Bits(), Bits(), wanted_of(block));
        for (var byte = 0u; byte < BYTES; byte++) {
            threshold = with_next_byte(thread, threshold, byte, count_next_byte(thread, block.keys, threshold, byte));
        }
        write_block(thread, block, threshold, vec2(0u));
    }
}

@compute @workgroup_size(THREADS)
fn count_byte(group: Workgroup, thread: Thread) {
    let block = block_of(group, false);
    if block.keys.x < block.keys.y {
        let byte = select_params().known_bytes;
        let counts = count_next_byte(thread, block.keys, threshold_so_far(thread, block), byte);
        /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
            if counts[d] > 0u {
                atomicAdd(&histograms[histogram_of(block, byte) + thread_rank(thread) * OWN_DIGITS + d], counts[d]);
            }
        }
    }
}

@if(!TAKES_RANKS) @compute @workgroup_size(THREADS)
fn tally_blocks(group: Workgroup, thread: Thread) {
    let block = block_of(group, false);
    if block.keys.x < block.keys.y {
        let tally = tally_keys(thread_rank(thread), block.keys, threshold_so_far(thread, block));
        if thread_rank(thread) == 0u {
            tallies[select_params().earlier_blocks + workgroup_index(group)] = tally;
        }
    }
}

@compute @workgroup_size(THREADS)
fn write_blocks(group: Workgroup, thread: Thread) {
    let block = block_of(group, false);
    if block.keys.x < block.keys.y {
        let earlier = tally_before(thread_rank(thread), workgroup_index(group), block);
        write_block(thread, block, threshold_so_far(thread, block), earlier);
    }
}
