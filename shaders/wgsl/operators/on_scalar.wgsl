// A scalar operator, as the operator on tallies.

fn lanework_identity() -> lanework_Tally {
    return scalar_identity();
}

fn lanework_combine(a: lanework_Tally, b: lanework_Tally) -> lanework_Tally {
    return scalar_combine(a, b);
}
