// The total of the items from `first` to `end`, for an operator that commutes. Each thread joins
// whatever it loads, so nothing is staged. The order is still the same on every run.

fn share_of_block(first: u32, whole: bool) -> Carry {
    var loaded: array<Loaded, BLOCK_ITEMS>;
    /* @unroll */ for (var k = 0u; k < BLOCK_ITEMS; k++) {
        loaded[k] = load_clamped(first + k * THREADS, whole);
    }
    workgroupBarrier();
    var share = carry_none();
    /* @unroll */ for (var k = 0u; k < BLOCK_ITEMS; k++) {
        share = carry_join(share, carry_or_none(loaded[k], first + k * THREADS, whole));
    }
    return share;
}

fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    let rank = thread_rank(thread);
    var share = carry_none();
    for (var block = first; block < end; block += BLOCK) {
        if block + BLOCK <= end {
            share = carry_join(share, share_of_block(block + rank, true));
        } else {
            share = carry_join(share, share_of_block(block + rank, false));
        }
    }
    return workgroup_reduce(thread, share);
}
