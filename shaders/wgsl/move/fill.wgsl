fn source_of(i: u32) -> u32 {
    return 0u;
}

fn destination_of(i: u32) -> u32 {
    return i;
}
