// A scalar operator, applied to each component.

fn lanework_identity() -> lanework_Tally {
    return lanework_Tally(scalar_identity());
}

fn lanework_combine(a: lanework_Tally, b: lanework_Tally) -> lanework_Tally {
    var combined: lanework_Tally;
    /* @unroll */ for (var k = 0u; k < COMPONENTS; k++) {
        combined[k] = scalar_combine(a[k], b[k]);
    }
    return combined;
}
