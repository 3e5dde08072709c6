// The items, as they are bound. An input larger than one binding is taken a chunk at a time.

import item::Raw as RawItem;
import linker::{chunk_params, input_start};

struct ChunkParams {
    // The index, in the caller's input, of the chunk's first item.
    origin: u32,
    capacity: u32,
    // How many items of the previous chunk are bound in front of this one.
    lead: u32,
}

fn caller_index(i: u32) -> u32 {
    return chunk_params().origin + i;
}

@group(0) @binding(0) var<storage> input: array<RawItem>;

fn read_input(i: u32) -> RawItem {
    return input[input_start() + i];
}
