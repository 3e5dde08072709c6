// The total of each stretch of equal keys, which its last item writes.

// The entry points. Each way has a shape of its own, and so a program.
@hook const IS_SINGLE_PASS: bool;
@if(IS_SINGLE_PASS) import package::engine::single_pass::single_pass;
@if(!IS_SINGLE_PASS) import package::engine::{emit::emit_spans, spans::total_spans};

// What fills those of the engine's hooks that this file does not.
import package::engine::blocks::total_of_blocks as total_of;
import package::engine::segment_runs::{Loaded, load_run};
import package::engine::segments::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import package::engine::resume::seed;
import package::engine::input::read_input as read_item;
import package::engine::keys::{Keys as Evidence, ends_of, load_keys as load_evidence};

import key::Raw as RawKey;
import linker::{count_start, grid_len, items_len, output_len};
import operator::Tally;
import package::engine::blocks::Tile;
import package::engine::segment_runs::{Run as Values, carry_of as carry_of_values, run_of as values_of, scan_of};
import package::engine::{output::write_output, results::output};
import package::engine::resume::{chunk_length, window_first};
import package::engine::tiles::{TILE, has_item};
import package::engine::unique_keys::write_unique_key;
import workgroup::{THREADS, Thread, thread_rank};

// The items in a run.
@hook const ITEMS: u32;
// Whether the input is larger than a binding. The host then takes the count from the last carry.
@hook const IN_CHUNKS: bool;
@if(IN_CHUNKS) import package::engine::resume::hand_on as finish;

@group(0) @binding(3) var<storage, read_write> count: array<u32>;

struct Run {
    values: Values,
    keys: Evidence,
}

// The segments that end in a tile.
var<workgroup> totals: array<Tally, TILE>;
var<workgroup> ended_keys: array<RawKey, TILE>;

fn key_count() -> u32 {
    return min(grid_len(), items_len());
}

fn input_length() -> u32 {
    return chunk_length(key_count());
}

fn run_of(loaded: Loaded, first: u32) -> Run {
    return Run(values_of(loaded, first), loaded.evidence);
}

fn carry_of(run: Run) -> Carry {
    return carry_of_values(run.values);
}

fn emit_tile(thread: Thread, first: u32, tile: Tile, before: Carry) -> Carry {
    let through = scan_of(tile.run.values, carry_join(before, tile.runs.before));
    var place = tile.runs.before.ends;
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if has_item(tile.run.values.ends, k) {
            totals[place] = through[k];
            ended_keys[place] = tile.run.keys[k];
            place++;
        }
    }
    workgroupBarrier();

    for (var n = thread_rank(thread); n < tile.runs.total.ends; n += THREADS) {
        let segment = before.ends + n - window_first();
        write_unique_key(segment, ended_keys[n]);
        if segment < output_len() {
            write_output(segment, totals[n]);
        }
    }
    return carry_join(before, tile.runs.total);
}

@if(!IN_CHUNKS) fn finish(total: Carry) {
    count[count_start()] = total.ends;
}
