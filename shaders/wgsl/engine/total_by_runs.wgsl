// The total of the items from `first` to `end`, in order, with each thread loading a run of its own.
// That is fast only if each load is 16 bytes: a large item, or four small ones.

fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    var total = carry_none();
    for (var block = first; block < end; block += BLOCK) {
        let run = block + thread_rank(thread) * BLOCK_ITEMS;
        var share: Carry;
        if block + BLOCK > end {
            share = join_items(run, 1u, false);
        } else if has_quads() {
            share = join_quads(run, 4u);
        } else {
            share = join_items(run, 1u, true);
        }
        total = carry_join(total, lanework_reduce(thread, share));
    }
    return total;
}
