// What the by-key primitives take in: a segment begins wherever the key's bits change.

import item::Raw as RawItem;
import key::{Raw as RawKey, differ};
import linker::{grid_len, items_len, keys_start};
import package::engine::{mapped::tally_of_item, segments::Carry};

// Item `i`, from wherever the primitive has it.
@hook fn read_input(i: u32) -> RawItem;

@group(0) @binding(2) var<storage> keys: array<RawKey>;

struct Loaded {
    raw: RawItem,
    key: RawKey,
    previous_key: RawKey,
}

fn input_length() -> u32 {
    return min(grid_len(), items_len());
}

fn load(i: u32) -> Loaded {
    return Loaded(read_input(i), keys[keys_start() + i], keys[keys_start() + max(i, 1u) - 1u]);
}

fn carry_of(loaded: Loaded, i: u32) -> Carry {
    let is_head = (i == 0u) | differ(loaded.key, loaded.previous_key);
    return Carry(u32(is_head), tally_of_item(loaded.raw, i));
}
