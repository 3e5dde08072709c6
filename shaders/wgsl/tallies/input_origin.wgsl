// An index counts from the start of the input, so a tally needs no origin.

fn lanework_with_origin(item: lanework_Tally) -> lanework_Tally {
    return item;
}

fn lanework_join_origins(a: lanework_Tally, b: lanework_Tally) -> lanework_Tally {
    return a;
}

fn lanework_from_origin(tally: lanework_Tally) -> lanework_Tally {
    return tally;
}
