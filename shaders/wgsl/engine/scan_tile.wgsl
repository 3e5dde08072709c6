// Emits a tile by scanning it. The primitive supplies `fn store(i: u32, slot: u32)`, which is called
// for each item with neighbouring items on neighbouring threads.

// The scan up to the item in `slot`, with or without that item.
fn scanned_at(slot: u32, inclusive: bool) -> Carry {
    return staged[slot + u32(inclusive)];
}

fn emit_tile(thread: Thread, first: u32, fetched: Fetched, before: Carry) -> Carry {
    let rank = thread_rank(thread);
    let run = scan_own_run(thread, first, fetched);
    let runs = lanework_scan(thread, run[ITEMS - 1u]);

    let before_run = carry_join(before, runs.before);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        staged[1u + rank * ITEMS + k] = carry_join(before_run, run[k]);
    }
    if rank == 0u {
        staged[0] = before;
    }
    workgroupBarrier();

    if first + TILE <= input_length() {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            store(first + rank + k * THREADS, rank + k * THREADS);
        }
    } else {
        for (var slot = rank; first + slot < input_length(); slot += THREADS) {
            store(first + slot, slot);
        }
    }
    // Not `runs.total`, which floats round otherwise. A total is the last result, bit for bit.
    return staged[min(input_length() - first, TILE)];
}
