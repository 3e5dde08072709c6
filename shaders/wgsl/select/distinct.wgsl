// Selects the first of each run of items with the same bits.

alias Evidence = RawItem;

fn load_evidence(i: u32) -> Evidence {
    return read_input(max(chunk_params().lead + i, 1u) - 1u);
}

fn selects(raw: RawItem, previous: Evidence, i: u32) -> bool {
    return (caller_index(i) == 0u) | raw_items_differ(raw, previous);
}
