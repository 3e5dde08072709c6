// Moves `grid_len()` elements: a copy, a fill, a gather or a scatter. A source out of range reads as
// zeros, and a destination out of range is skipped.

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{destinations_len, grid_len, indices_start, origin_params, sources_len};
import workgroup::THREADS;

// The items that a thread holds at a time.
@hook const ITEMS: u32;
// At most one of these three is true.
@hook const FILLS: bool;
@hook const GATHERS: bool;
@hook const SCATTERS: bool;
// Whether the elements are of 1, 8 or 16 bits. Then the modules `source` and `destination` are their columns.
@hook const ARE_BITS: bool;
@if(ARE_BITS) import source::read_bits as read_element;
@if(ARE_BITS) import destination::write_bits as write_element;
@if(ARE_BITS) alias Moved = u32;
@if(!ARE_BITS) import package::moves::elements::{Moved, read_element, write_element};

struct OriginParams {
    // The index of the first element that is bound, of those that the indices point to.
    origin: u32,
}

@group(0) @binding(2) var<storage> indices: array<u32>;

@if(!GATHERS) fn source_of(i: u32) -> u32 {
    return select(i, 0u, FILLS);
}

@if(GATHERS) fn source_of(i: u32) -> u32 {
    return indices[indices_start() + i] - origin_params().origin;
}

@if(!GATHERS && !SCATTERS) fn destination_of(i: u32) -> u32 {
    return i;
}

// The first chunk of the input writes the zeros, and each later one only what it has.
@if(GATHERS) fn destination_of(i: u32) -> u32 {
    return select(0xffffffffu, i, (origin_params().origin == 0u) | (source_of(i) < sources_len()));
}

@if(SCATTERS) fn destination_of(i: u32) -> u32 {
    return select(0xffffffffu, indices[indices_start() + i] - origin_params().origin, i < sources_len());
}

@compute @workgroup_size(THREADS)
fn move_elements(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let first = workgroup_index(group) * ITEMS * THREADS + rank;
    var moved: array<Moved, ITEMS>;
    var destinations: array<u32, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = min(first + k * THREADS, max(grid_len(), 1u) - 1u);
        let source = source_of(i);
        moved[k] = read_element(select(0u, source, source < sources_len()));
        if source >= sources_len() {
            moved[k] = Moved();
        }
        destinations[k] = destination_of(i);
    }
    // Keeps the loads together; see engine/blocks.wgsl.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if (first + k * THREADS < grid_len()) & (destinations[k] < destinations_len()) {
            write_element(destinations[k], moved[k]);
        }
    }
}
