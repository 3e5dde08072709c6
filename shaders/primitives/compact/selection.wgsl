// Which items are kept. Each is loaded with the evidence that its selection needs to judge it.

import item::{Raw as RawItem, Type as Item, differ, unpack};
import linker::{chunk_params, flags_start};
import package::engine::input::{ChunkParams, caller_index, read_input};

// One of these four is true.
@hook const BY_PREDICATE: bool;
@hook const BY_FLAGS: bool;
@hook const BY_MASK: bool;
@hook const BY_NEIGHBOUR: bool;
// It runs more than once for an item, and must give the same answer each time.
@if(BY_PREDICATE) @hook fn keep(item: Item, index: u32) -> bool;
@if(BY_PREDICATE) import user::keep;

@group(0) @binding(4) var<storage> flags: array<u32>;

struct Loaded {
    raw: RawItem,
    evidence: Evidence,
}

fn load(i: u32) -> Loaded {
    return Loaded(read_input(chunk_params().lead + i), load_evidence(i));
}

// By the user's `keep`.
@if(BY_PREDICATE) alias Evidence = bool;

@if(BY_PREDICATE) fn load_evidence(i: u32) -> Evidence {
    return true;
}

@if(BY_PREDICATE) fn selects(raw: RawItem, evidence: Evidence, i: u32) -> bool {
    return keep(unpack(raw), caller_index(i));
}

// By a word for each item.
@if(BY_FLAGS) alias Evidence = u32;

@if(BY_FLAGS) fn load_evidence(i: u32) -> Evidence {
    return flags[flags_start() + i];
}

@if(BY_FLAGS) fn selects(raw: RawItem, flag: Evidence, i: u32) -> bool {
    return flag != 0u;
}

// By a bit for each item, lowest bit first.
@if(BY_MASK) alias Evidence = u32;

@if(BY_MASK) fn load_evidence(i: u32) -> Evidence {
    return flags[flags_start() + i / 32u];
}

@if(BY_MASK) fn selects(raw: RawItem, word: Evidence, i: u32) -> bool {
    return (word & (1u << (i % 32u))) != 0u;
}

// The first of each run of items with the same bits.
@if(BY_NEIGHBOUR) alias Evidence = RawItem;

@if(BY_NEIGHBOUR) fn load_evidence(i: u32) -> Evidence {
    return read_input(max(chunk_params().lead + i, 1u) - 1u);
}

@if(BY_NEIGHBOUR) fn selects(raw: RawItem, previous: Evidence, i: u32) -> bool {
    return (caller_index(i) == 0u) | differ(raw, previous);
}
