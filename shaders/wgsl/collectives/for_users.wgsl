// The collectives as users' kernels call them: on values, with tallies in between.

struct Scanned {
    // All the threads of lower rank, combined.
    before: Value,
    total: Value,
}

fn workgroup_scan(thread: Thread, value: Value) -> Scanned {
    let scanned = lanework_scan(thread, lanework_tally_of(value));
    return Scanned(lanework_value_of(scanned.before), lanework_value_of(scanned.total));
}

fn workgroup_reduce(thread: Thread, value: Value) -> Value {
    return lanework_value_of(lanework_reduce(thread, lanework_tally_of(value)));
}
