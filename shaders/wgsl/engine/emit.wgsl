// The second pass over the spans. For an input of one block it is the only pass.

fn emit_range(thread: Thread, first: u32, end: u32, items_before: Carry) {
    var carry = carry_join(seed(), items_before);
    for (var tile = first; tile < end; tile += TILE) {
        carry = emit_tile(thread, tile, carry);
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
        emit_range(thread, span.first, span.end, total_of_spans(thread, index));
    }
}
