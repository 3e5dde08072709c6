// The user's operator, as the operator on tallies.

fn lanework_identity() -> lanework_Tally {
    return identity();
}

fn lanework_combine(a: lanework_Tally, b: lanework_Tally) -> lanework_Tally {
    return combine(a, b);
}
