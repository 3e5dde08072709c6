// The second pass over the spans. For an input of one block it is the only pass.

// The caller fetches the first tile, so that it loads while the caller finds `items_before`.
fn emit_range(thread: Thread, first: u32, end: u32, first_tile: Fetched, items_before: Carry) {
    var carry = carry_join(seed(), items_before);
    var next = first_tile;
    for (var tile = first; tile < end; tile += TILE) {
        let fetched = next;
        if tile + TILE < end {
            next = fetch_tile(thread, tile + TILE);
        }
        carry = emit_tile(thread, tile, fetched, carry);
    }
    if end == input_length() && thread_rank(thread) == 0u {
        finish(carry);
    }
}

@compute @workgroup_size(THREADS)
fn emit_spans(group: Workgroup, thread: Thread) {
    let index = workgroup_index(group);
    if index < span_count() {
        let span = span_at(index);
        let first_tile = fetch_tile(thread, span.first);
        emit_range(thread, span.first, span.end, first_tile, total_of_spans(thread, index));
    }
}
