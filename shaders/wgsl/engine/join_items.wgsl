// A thread's share of a block: `BLOCK_ITEMS` items, `stride` apart.

fn join_items(first: u32, stride: u32, whole: bool) -> Carry {
    var loaded: array<Loaded, BLOCK_ITEMS>;
    /* @unroll */ for (var k = 0u; k < BLOCK_ITEMS; k++) {
        loaded[k] = load_clamped(first + k * stride, whole);
    }
    workgroupBarrier();
    var share = carry_none();
    /* @unroll */ for (var k = 0u; k < BLOCK_ITEMS; k++) {
        share = carry_join(share, carry_or_none(loaded[k], first + k * stride, whole));
    }
    return share;
}
