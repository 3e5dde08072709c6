// The total of the items from `first` to `end`, for an operator that commutes. Each thread joins
// whatever it loads, so nothing is staged. The order is still the same on every run.

fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    let rank = thread_rank(thread);
    var share = carry_none();
    for (var block = first; block < end; block += BLOCK) {
        if block + BLOCK > end {
            share = carry_join(share, join_items(block + rank, THREADS, false));
        } else if has_quads() {
            share = carry_join(share, join_quads(block + 4u * rank, 4u * THREADS));
        } else {
            share = carry_join(share, join_items(block + rank, THREADS, true));
        }
    }
    return lanework_reduce(thread, share);
}
