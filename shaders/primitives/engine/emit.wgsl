// The second pass over the spans. For an input of one block it is the only pass.

import lanework::lib::grid::{Workgroup, workgroup_index};
import lanework::workgroup::carry::Carry;
import package::engine::spans::{span_at, span_count, total_before};
import package::engine::tiles::{TILE, input_length};
import workgroup::{THREADS, Thread, thread_rank};

// What `fetch_tile` has begun to load.
@hook alias Fetched;
// Starts loading the tile that begins at item `first`, before it is needed.
@hook fn fetch_tile(thread: Thread, first: u32) -> Fetched;
// Writes the tile's results, and returns the carry after it.
@hook fn emit_tile(thread: Thread, first: u32, fetched: Fetched, before: Carry) -> Carry;
// Called once, by one thread.
@hook fn finish(total: Carry);

// The caller fetches the first tile, so that it loads while the caller finds `before`.
fn emit_range(thread: Thread, first: u32, end: u32, first_tile: Fetched, before: Carry) {
    var carry = before;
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
        emit_range(thread, span.first, span.end, first_tile, total_before(thread, index));
    }
}
