// An index counts from the start of its segment, which is the least index that went into the tally.
// `origin` holds that inverted, so that 0 means none.

fn lanework_with_origin(item: lanework_Tally) -> lanework_Tally {
    return lanework_Tally(item.value, item.index, ~item.index);
}

fn lanework_join_origins(a: lanework_Tally, b: lanework_Tally) -> lanework_Tally {
    return lanework_Tally(a.value, a.index, max(a.origin, b.origin));
}

fn lanework_from_origin(tally: lanework_Tally) -> lanework_Tally {
    return lanework_Tally(tally.value, tally.index - select(~tally.origin, 0u, tally.origin == 0u), 0u);
}
