// Scan and reduce across the `THREADS` threads of a workgroup, in the order of `thread_rank`.
// subgroup.wgsl or portable.wgsl supplies `Thread`, `thread_rank` and `lanework_scan`.
//
// Every thread must call these, in uniform control flow. Each begins with a barrier, so calls can
// follow one another.

struct lanework_Scanned {
    // All the threads of lower rank, joined.
    before: Carry,
    total: Carry,
}

fn lanework_reduce(thread: Thread, carry: Carry) -> Carry {
    return lanework_scan(thread, carry).total;
}
