// Moves `grid_len()` elements. The route supplies `source_of` and `destination_of`. A source out of
// range reads as zeros, and a destination out of range is skipped.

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
    // Keeps the loads together; see engine/tiles.wgsl.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if (first + k * THREADS < grid_len()) & (destinations[k] < destinations_len()) {
            write_element(destinations[k], moved[k]);
        }
    }
}
