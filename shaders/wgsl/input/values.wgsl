// The source of scan and reduce: each item, mapped, after an optional initial value.

@group(0) @binding(2) var<storage> initial: array<RawValue>;

alias Loaded = RawItem;

fn input_length() -> u32 {
    return min(grid_len(), chunk_params().capacity);
}

fn load(i: u32) -> Loaded {
    return read_input(i);
}

fn carry_of(loaded: Loaded, i: u32) -> Carry {
    return value_of(loaded, caller_index(i));
}
