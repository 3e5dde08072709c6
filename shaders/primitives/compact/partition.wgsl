// A stable partition. The rejected items go after all the kept ones, so it always takes two passes.

// The first entry point.
import package::engine::spans::total_spans;

// What fills those of the engine's hooks that this file does not.
import package::compact::selection::{Loaded, Run, carry_of, load_run, read_item, run_of};
import package::engine::blocks::total_of_blocks as total_of;
import package::engine::count::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import package::engine::count::carry_none as seed;

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{count_start, grid_len};
import package::compact::packed::{packed, write_in_two};
import package::engine::{blocks::Tile, span_totals::after_spans};
import package::engine::{emit::emit_span, spans::span_count};
import package::engine::tiles::{TILE, has_item, run_start};
import workgroup::{THREADS, Thread};

// The items in a run.
@hook const ITEMS: u32;

@group(0) @binding(3) var<storage, read_write> count: array<u32>;

var<private> kept_in_all: u32;

fn input_length() -> u32 {
    return grid_len();
}

fn is_inverted() -> bool {
    return false;
}

// Packs the tile's kept items, and then its others.
fn emit_tile(thread: Thread, first: u32, tile: Tile, before: Carry) -> Carry {
    let kept_here = tile.runs.total;
    var kept = tile.runs.before;
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let is_kept = has_item(tile.run.kept, k);
        packed[select(kept_here + run_start(thread, k) - kept, kept, is_kept)] = tile.run.items[k];
        kept += u32(is_kept);
    }
    workgroupBarrier();
    write_in_two(thread, kept_here, min(input_length() - first, TILE), vec2(before, kept_in_all + first - before));
    return before + kept_here;
}

fn finish(total: Carry) {
    count[count_start()] = total;
}

@compute @workgroup_size(THREADS)
fn split_spans(group: Workgroup, thread: Thread) {
    if workgroup_index(group) < span_count() {
        kept_in_all = after_spans(thread, 0u, span_count());
        emit_span(thread, workgroup_index(group));
    }
}
