// The runs of a selection. Each is loaded with the evidence that is needed to judge its items.

import item::{Raw as RawItem, Type as Item, differ};
import linker::{chunk_params, flag_params, flags_start};
import package::engine::count::Carry;
import package::engine::input::{ChunkParams, caller_index, item_of, read_input};
import package::engine::items::{Items, load_items};
import package::engine::tiles::{ITEMS, clamped, input_length, items_before, items_from_bit};

// One of these five is true.
@hook const BY_PREDICATE: bool;
@hook const BY_FLAGS: bool;
@hook const BY_BYTES: bool;
@hook const BY_MASK: bool;
@hook const BY_NEIGHBOUR: bool;
// It may run more than once for an item, and must give the same answer each time.
@if(BY_PREDICATE) @hook fn keep(item: Item, index: u32) -> bool;
@if(BY_PREDICATE) import user::keep;
// Whether to keep what the selection rejects.
@hook fn is_inverted() -> bool;

@group(0) @binding(4) var<storage> flags: array<u32>;

struct FlagParams {
    // The bytes or bits that lie before the first item's, in its word.
    lead: u32,
}

struct Loaded {
    items: Items,
    evidence: Evidence,
}

struct Run {
    items: Items,
    kept: u32,
}

fn read_item(i: u32) -> RawItem {
    return read_input(chunk_params().lead + i);
}

fn load_run(first: u32) -> Loaded {
    return Loaded(load_items(first), load_evidence(first));
}

fn run_of(loaded: Loaded, first: u32) -> Run {
    let selected = selected_of(loaded, first);
    return Run(loaded.items, select(selected, ~selected, is_inverted()) & items_before(input_length(), first));
}

fn carry_of(run: Run) -> Carry {
    return countOneBits(run.kept);
}

// By the user's `keep`.
@if(BY_PREDICATE) alias Evidence = bool;

@if(BY_PREDICATE) fn load_evidence(first: u32) -> Evidence {
    return true;
}

@if(BY_PREDICATE) fn selected_of(loaded: Loaded, first: u32) -> u32 {
    var selected = 0u;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let index = caller_index(clamped(first + k));
        selected |= select(0u, 1u << k, keep(item_of(loaded.items[k], index), index));
    }
    return selected;
}

// By a word for each item.
@if(BY_FLAGS) alias Evidence = array<u32, ITEMS>;

@if(BY_FLAGS) fn load_evidence(first: u32) -> Evidence {
    var own: Evidence;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        own[k] = flags[flags_start() + clamped(first + k)];
    }
    return own;
}

@if(BY_FLAGS) fn selected_of(loaded: Loaded, first: u32) -> u32 {
    var selected = 0u;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        selected |= select(0u, 1u << k, loaded.evidence[k] != 0u);
    }
    return selected;
}

// By a byte for each item.
const FLAG_WORDS = (ITEMS + 6u) / 4u;

@if(BY_BYTES) alias Evidence = array<u32, FLAG_WORDS>;

@if(BY_BYTES) fn load_evidence(first: u32) -> Evidence {
    var own: Evidence;
    /* @unroll */ for (var k = 0u; k < FLAG_WORDS; k++) {
        own[k] = flags[flags_start() + min((flag_params().lead + first) / 4u + k, (flag_params().lead + input_length() - 1u) / 4u)];
    }
    return own;
}

@if(BY_BYTES) fn selected_of(loaded: Loaded, first: u32) -> u32 {
    var selected = 0u;
    /* @unroll */ for (var k = 0u; k < FLAG_WORDS; k++) {
        // The sum carries any of a byte's low bits into its top one, and the product brings the four together.
        let tops = (((loaded.evidence[k] & 0x7f7f7f7fu) + 0x7f7f7f7fu) | loaded.evidence[k]) & 0x80808080u;
        selected |= (((tops >> 7u) * 0x01020408u) >> 24u) << (4u * k);
    }
    return selected >> ((flag_params().lead + first) % 4u);
}

// By a bit for each item, lowest bit first.
@if(BY_MASK) alias Evidence = vec2<u32>;

@if(BY_MASK) fn load_evidence(first: u32) -> Evidence {
    let words = (flag_params().lead + vec2(clamped(first), clamped(first + 32u))) / 32u;
    return vec2(flags[flags_start() + words.x], flags[flags_start() + words.y]);
}

@if(BY_MASK) fn selected_of(loaded: Loaded, first: u32) -> u32 {
    return items_from_bit(flag_params().lead + first, loaded.evidence.x, loaded.evidence.y);
}

// The first of each stretch of items with the same bits.
@if(BY_NEIGHBOUR) alias Evidence = RawItem;

@if(BY_NEIGHBOUR) fn load_evidence(first: u32) -> Evidence {
    return read_input(max(chunk_params().lead + clamped(first), 1u) - 1u);
}

@if(BY_NEIGHBOUR) fn selected_of(loaded: Loaded, first: u32) -> u32 {
    var selected = u32((caller_index(first) == 0u) | differ(loaded.items[0], loaded.evidence));
    /* @unroll */ for (var k = 0u; k < ITEMS - 1u; k++) {
        selected |= select(0u, 2u << k, differ(loaded.items[k + 1u], loaded.items[k]));
    }
    return selected;
}
