// Stable compaction: the carry counts the items kept so far, which is where the next one goes.
//
// Where a chunk's output lands is known only on the GPU. If the output is larger than one binding, the
// chunk is dispatched once for each window of it, and all but one of those dispatches do nothing.

// The entry points. Each way has a shape of its own, and so a program.
@hook const IS_SINGLE_PASS: bool;
@if(IS_SINGLE_PASS) import package::engine::single_pass::single_pass;
@if(!IS_SINGLE_PASS) import package::engine::{emit::emit_spans, spans::total_spans};

// What fills those of the engine's hooks that this file does not.
import package::compact::selection::{Loaded, Run, carry_of, load_run, read_item, run_of};
import package::engine::blocks::total_of_blocks as total_of;
import package::engine::count::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};

import item::Raw as RawItem;
import linker::{compact_params, count_start, earlier_len, earlier_start, grid_len};
import package::compact::packed::{packed, write_packed};
import package::engine::{blocks::Tile, input::{caller_index, item_of}};
import package::engine::tiles::{has_item, run_start};
import result::Raw as RawOutput;
import workgroup::Thread;

// The items in a run.
@hook const ITEMS: u32;
// Whether to write where the kept items were, or what the user's `map` makes of them, and not the items.
@hook const WRITES_INDICES: bool;
@hook const HAS_MAP: bool;
@if(HAS_MAP) import item::Type as Item;
@if(HAS_MAP) import result::{Type as Result, pack};
// It is given only the items that are kept.
@if(HAS_MAP) @hook fn map(item: Item, index: u32) -> Result;
@if(HAS_MAP) import user::map;

struct CompactParams {
    // 1 to keep what the selection rejects, for the second half of a partition in chunks.
    inverted: u32,
    // This dispatch is the live one if `seed()` is within these. `output` begins at the first.
    window_first: u32,
    window_last: u32,
}

// How many items earlier chunks kept.
@group(0) @binding(2) var<storage> earlier: array<u32>;
@group(0) @binding(3) var<storage, read_write> count: array<u32>;

@if(WRITES_INDICES) fn output_of(raw: RawItem, i: u32) -> RawOutput { return caller_index(i); }
@if(HAS_MAP) fn output_of(raw: RawItem, i: u32) -> RawOutput {
    return pack(map(item_of(raw, caller_index(i)), caller_index(i)));
}
@if(!WRITES_INDICES && !HAS_MAP) fn output_of(raw: RawItem, i: u32) -> RawOutput { return raw; }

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

fn is_inverted() -> bool {
    return compact_params().inverted != 0u;
}

fn emit_tile(thread: Thread, first: u32, tile: Tile, before: Carry) -> Carry {
    var place = tile.runs.before;
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if has_item(tile.run.kept, k) {
            packed[place] = output_of(tile.run.items[k], run_start(thread, first) + k);
            place++;
        }
    }
    workgroupBarrier();
    write_packed(thread, 0u, tile.runs.total, before - compact_params().window_first);
    return before + tile.runs.total;
}

fn finish(total: Carry) {
    if is_live() {
        count[count_start()] = total;
    }
}
