// The source of the by-key primitives: a segment begins wherever the key's bits change.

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
    let is_head = (i == 0u) | raw_keys_differ(loaded.key, loaded.previous_key);
    return Carry(u32(is_head), value_of(loaded.raw, i));
}

fn seed() -> Carry {
    return carry_none();
}
