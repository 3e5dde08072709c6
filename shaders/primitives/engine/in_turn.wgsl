// Scans a tile on one thread, for a large carry and a slow compiler. FXC takes seconds over each place
// that joins two such carries, and this has only one.

import lanework::workgroup::carry::{Carry, carry_join};
import package::engine::stage::staged;
import package::engine::tiles::{TILE, carry_of, input_length, load};
import workgroup::{Thread, thread_rank};

// Each thread has one item. Leaves the scan in `staged`, and returns its end.
fn scan_in_turn(thread: Thread, first: u32, before: Carry) -> Carry {
    let rank = thread_rank(thread);
    let count = min(input_length() - first, TILE);
    workgroupBarrier();
    if rank < count {
        staged[rank + 1u] = carry_of(load(first + rank), first + rank);
    }
    workgroupBarrier();
    if rank == 0u {
        staged[0] = before;
        for (var slot = 0u; slot < count; slot++) {
            staged[slot + 1u] = carry_join(staged[slot], staged[slot + 1u]);
        }
    }
    workgroupBarrier();
    return staged[count];
}
