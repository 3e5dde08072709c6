fn source_of(i: u32) -> u32 {
    return i;
}

fn destination_of(i: u32) -> u32 {
    return i;
}
