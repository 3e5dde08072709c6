// Stands in for join_quads.wgsl where that does not apply.

fn has_quads() -> bool {
    return false;
}

fn join_quads(first: u32, stride: u32) -> Carry {
    return carry_none();
}
