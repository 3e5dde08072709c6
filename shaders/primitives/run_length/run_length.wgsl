// Run-length encoding: compacts the head of each run, and subtracts each head's index from the next.

// The entry points.
import package::engine::{emit::emit_spans, spans::total_spans};
// False where it would be unsafe, or slower than two passes.
@hook const HAS_SINGLE_PASS: bool;
@if(HAS_SINGLE_PASS) import package::engine::tree::single_pass;

// What fills those of the engine's hooks that this file does not.
import package::compact::selection::{Loaded, load};
import package::engine::tiles::{Nothing as Fetched, fetch_nothing as fetch_tile};

import item::Raw as RawItem;
import linker::{count_start, grid_len, lengths_len, lengths_start, values_len, values_start};
import package::compact::selection::selects;
import package::engine::{input::read_input, tiles::TILE};
import package::engine::rank::{item_slot, rank_item, start_ranking};
import package::engine::select_tile::select_tile;
import workgroup::{THREADS, Thread, thread_rank};

// The items that a thread holds at a time.
@hook const ITEMS: u32;

@group(0) @binding(1) var<storage, read_write> values: array<RawItem>;
@group(0) @binding(2) var<storage, read_write> lengths: array<u32>;
@group(0) @binding(3) var<storage, read_write> count: array<u32>;

struct Carry {
    heads: u32,
    last_head: u32,
}

const CARRY_WORDS = 2u;

var<workgroup> tile_heads: array<u32, TILE>;

fn carry_none() -> Carry {
    return Carry();
}

fn carry_join(a: Carry, b: Carry) -> Carry {
    return Carry(a.heads + b.heads, max(a.last_head, b.last_head));
}

fn carry_to_words(carry: Carry) -> array<u32, 2> {
    return array<u32, 2>(carry.heads, carry.last_head);
}

fn carry_from_words(words: array<u32, 2>) -> Carry {
    return Carry(words[0], words[1]);
}

fn carry_of_count(heads: u32) -> Carry {
    return Carry(heads, 0u);
}

fn count_of(carry: Carry) -> u32 {
    return carry.heads;
}

fn input_length() -> u32 {
    return grid_len();
}

fn seed() -> Carry {
    return Carry();
}

fn is_kept(loaded: Loaded, i: u32) -> bool {
    return selects(loaded.raw, loaded.evidence, i);
}

fn carry_of(loaded: Loaded, i: u32) -> Carry {
    let is_head = is_kept(loaded, i);
    return Carry(u32(is_head), select(0u, i, is_head));
}

// Run 0 has no run before it: its `run - 1` wraps, and fails the bound.
fn store_length(run: u32, len: u32) {
    if run < lengths_len() {
        lengths[lengths_start() + run] = len;
    }
}

fn emit_tile(thread: Thread, first: u32, fetched: Fetched, before: Carry) -> Carry {
    let selected = select_tile(thread, first);
    var ranking = start_ranking(thread, selected.kept);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let is_head = (selected.kept & (1u << k)) != 0u;
        let rank = rank_item(&ranking, thread, k, is_head);
        if is_head {
            tile_heads[rank] = first + item_slot(thread, k);
        }
    }
    workgroupBarrier();

    for (var rank = thread_rank(thread); rank < ranking.total; rank += THREADS) {
        let run = before.heads + rank;
        let head = tile_heads[rank];
        if run < values_len() {
            values[values_start() + run] = read_input(head);
        }
        store_length(run - 1u, head - select(tile_heads[max(rank, 1u) - 1u], before.last_head, rank == 0u));
    }
    let last_head = select(tile_heads[max(ranking.total, 1u) - 1u], 0u, ranking.total == 0u);
    return carry_join(before, Carry(ranking.total, last_head));
}

fn finish(total: Carry) {
    store_length(total.heads - 1u, input_length() - total.last_head);
    count[count_start()] = total.heads;
}
