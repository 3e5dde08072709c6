@group(0) @binding(2) var<storage> indices: array<u32>;

fn source_of(i: u32) -> u32 {
    return i;
}

fn destination_of(i: u32) -> u32 {
    return select(0xffffffffu, indices[indices_start() + i], i < sources_len());
}
