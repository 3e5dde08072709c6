// Stable compaction: the carry counts the items kept so far, which is where the next one goes.
//
// Where a chunk's output lands is known only on the GPU. If the output is larger than one binding, the
// chunk is dispatched once for each window of it, and all but one of those dispatches do nothing.

// The entry points.
import package::engine::{emit::emit_spans, spans::total_spans};
// False where it would be unsafe, or slower than two passes.
@hook const HAS_SINGLE_PASS: bool;
@if(HAS_SINGLE_PASS) import package::engine::tree::single_pass;

// What fills the engine's hooks.
import package::engine::count::{
    CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_of_count, carry_to_words, count_of,
};
import package::compact::selection::{Loaded, load};
import package::engine::tiles::{Nothing as Fetched, fetch_nothing as fetch_tile};

import item::Raw as RawItem;
import linker::{compact_params, count_start, earlier_len, earlier_start, grid_len, output_len, output_start};
import package::compact::selection::selects;
import package::engine::input::caller_index;
import package::engine::rank::{item_slot, rank_item, start_ranking};
import package::engine::select_tile::select_tile;
import workgroup::Thread;

// The items that a thread holds at a time.
@hook const ITEMS: u32;
// Whether to write where the kept items were, and not the items.
@hook const WRITES_INDICES: bool;

struct CompactParams {
    // 1 to keep what the selection rejects, for the second half of a partition.
    inverted: u32,
    // This dispatch is the live one if `seed()` is within these. `output` begins at the first.
    window_first: u32,
    window_last: u32,
}

@group(0) @binding(1) var<storage, read_write> output: array<RawOutput>;
// How many items earlier chunks kept.
@group(0) @binding(2) var<storage> earlier: array<u32>;
@group(0) @binding(3) var<storage, read_write> count: array<u32>;

@if(WRITES_INDICES) alias RawOutput = u32;
@if(WRITES_INDICES) fn output_of(raw: RawItem, i: u32) -> RawOutput { return caller_index(i); }
@if(!WRITES_INDICES) alias RawOutput = RawItem;
@if(!WRITES_INDICES) fn output_of(raw: RawItem, i: u32) -> RawOutput { return raw; }

fn seed() -> Carry {
    return select(earlier[earlier_start()], 0u, earlier_len() == 0u);
}

fn is_live() -> bool {
    let place = seed();
    return (place >= compact_params().window_first) & (place <= compact_params().window_last);
}

fn input_length() -> u32 {
    return select(0u, grid_len(), is_live());
}

fn is_kept(loaded: Loaded, i: u32) -> bool {
    return selects(loaded.raw, loaded.evidence, i) != (compact_params().inverted != 0u);
}

fn carry_of(loaded: Loaded, i: u32) -> Carry {
    return u32(is_kept(loaded, i));
}

fn emit_tile(thread: Thread, first: u32, fetched: Fetched, before: Carry) -> Carry {
    let selected = select_tile(thread, first);
    var ranking = start_ranking(thread, selected.kept);
    let tile_place = before - compact_params().window_first;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let kept = (selected.kept & (1u << k)) != 0u;
        let place = tile_place + rank_item(&ranking, thread, k, kept);
        if kept & (place < output_len()) {
            output[output_start() + place] = output_of(selected.loaded[k].raw, first + item_slot(thread, k));
        }
    }
    return before + ranking.total;
}

fn finish(total: Carry) {
    if is_live() {
        count[count_start()] = total;
    }
}
