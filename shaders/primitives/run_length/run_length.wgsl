// Run-length encoding: packs the end of each stretch of equal keys, and subtracts the one before.

// The entry points. Each way has a shape of its own, and so a program.
@hook const IS_SINGLE_PASS: bool;
@if(IS_SINGLE_PASS) import package::engine::single_pass::single_pass;
@if(!IS_SINGLE_PASS) import package::engine::{emit::emit_spans, spans::total_spans};

// What fills those of the engine's hooks that this file does not.
import package::engine::blocks::total_of_blocks as total_of;
import package::engine::keys::{Keys as Loaded, load_keys as load_run};
import package::engine::resume::seed;

import key::Raw as RawKey;
import linker::{count_start, grid_len, lengths_len, lengths_start};
import package::engine::blocks::Tile;
import package::engine::keys::ends_of;
import package::engine::resume::{chunk_length, chunk_origin, window_first, within_chunk};
import package::engine::tiles::{TILE, has_item};
import package::engine::unique_keys::write_unique_key;
import workgroup::{THREADS, Thread, thread_rank};

// The items in a run.
@hook const ITEMS: u32;
// Whether the input is larger than a binding. The host then takes the count from the last carry.
@hook const IN_CHUNKS: bool;
@if(IN_CHUNKS) import package::engine::resume::hand_on as finish;

@group(0) @binding(3) var<storage, read_write> count: array<u32>;
@group(0) @binding(1) var<storage, read_write> lengths: array<u32>;

struct Run {
    keys: Loaded,
    first: u32,
    ends: u32,
}

struct Carry {
    ends: u32,
    // The item after the last of them.
    reach: u32,
}

const CARRY_WORDS = 2u;

// The reach before a tile, and at each of its ends.
var<workgroup> reaches: array<u32, TILE + 1u>;
var<workgroup> ended_keys: array<RawKey, TILE>;

fn carry_none() -> Carry {
    return Carry();
}

fn carry_join(a: Carry, b: Carry) -> Carry {
    return Carry(a.ends + b.ends, max(a.reach, b.reach));
}

fn carry_to_words(carry: Carry) -> array<u32, 2> {
    return array<u32, 2>(carry.ends, carry.reach);
}

fn carry_from_words(words: array<u32, 2>) -> Carry {
    return Carry(words[0], words[1]);
}

fn key_count() -> u32 {
    return grid_len();
}

fn input_length() -> u32 {
    return chunk_length(key_count());
}

fn run_of(loaded: Loaded, first: u32) -> Run {
    return Run(loaded, chunk_origin() + first, within_chunk(ends_of(loaded, first), first));
}

fn carry_of(run: Run) -> Carry {
    return Carry(countOneBits(run.ends), select(0u, run.first + firstLeadingBit(run.ends) + 1u, run.ends != 0u));
}

fn emit_tile(thread: Thread, first: u32, tile: Tile, before: Carry) -> Carry {
    var place = tile.runs.before.ends;
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if has_item(tile.run.ends, k) {
            ended_keys[place] = tile.run.keys[k];
            place++;
            reaches[place] = tile.run.first + k + 1u;
        }
    }
    if thread_rank(thread) == 0u {
        reaches[0] = before.reach;
    }
    workgroupBarrier();

    for (var n = thread_rank(thread); n < tile.runs.total.ends; n += THREADS) {
        let stretch = before.ends + n - window_first();
        write_unique_key(stretch, ended_keys[n]);
        if stretch < lengths_len() {
            lengths[lengths_start() + stretch] = reaches[n + 1u] - reaches[n];
        }
    }
    return carry_join(before, tile.runs.total);
}

@if(!IN_CHUNKS) fn finish(total: Carry) {
    count[count_start()] = total.ends;
}
