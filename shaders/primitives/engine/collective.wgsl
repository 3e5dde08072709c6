// The workgroup scan that the engine uses.

import lanework::workgroup::carry::{Carry, carry_join, carry_none};
import lanework::workgroup::scan::Scanned;
import workgroup::{THREADS, Thread, thread_rank};

// Whether one thread does all the joining. A slow compiler takes seconds over each place that joins
// two large carries, and this way has only one.
@hook const IN_TURN: bool;
@if(!IN_TURN) import lanework::workgroup::scan::scan as workgroup_scan;

var<workgroup> turns: array<Carry, THREADS + 1u>;

@if(IN_TURN) fn workgroup_scan(thread: Thread, carry: Carry) -> Scanned {
    workgroupBarrier();
    turns[thread_rank(thread) + 1u] = carry;
    workgroupBarrier();
    if thread_rank(thread) == 0u {
        var sum = carry_none();
        for (var rank = 0u; rank <= THREADS; rank++) {
            if rank > 0u {
                sum = carry_join(sum, turns[rank]);
            }
            turns[rank] = sum;
        }
    }
    workgroupBarrier();
    return Scanned(turns[thread_rank(thread)], turns[THREADS]);
}

fn workgroup_reduce(thread: Thread, carry: Carry) -> Carry {
    return workgroup_scan(thread, carry).total;
}
