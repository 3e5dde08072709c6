@group(0) @binding(2) var<storage> indices: array<u32>;

fn source_of(i: u32) -> u32 {
    return indices[indices_start() + i];
}

fn destination_of(i: u32) -> u32 {
    return i;
}
