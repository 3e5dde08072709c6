// Passes a tile through workgroup memory, so that neighbouring threads load neighbouring items and
// each thread then works on a run of its own. `ITEMS` is odd, which keeps the runs in different banks.

// Cell 0 is for the carry before the tile; item n is in cell n + 1.
var<workgroup> staged: array<Carry, TILE + 1u>;

fn stage_items(rank: u32, first: u32, whole: bool) {
    var loaded: array<Loaded, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        loaded[k] = load_clamped(first + rank + k * THREADS, whole);
    }
    // Also waits for the last readers of the previous tile.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        staged[1u + rank + k * THREADS] = carry_or_none(loaded[k], first + rank + k * THREADS, whole);
    }
}

// Stages a tile, and gives the inclusive scan of the thread's own run.
fn scan_own_run(rank: u32, first: u32) -> array<Carry, ITEMS> {
    if first + TILE <= input_length() {
        stage_items(rank, first, true);
    } else {
        stage_items(rank, first, false);
    }
    workgroupBarrier();

    var run: array<Carry, ITEMS>;
    var sum = carry_none();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        sum = carry_join(sum, staged[1u + rank * ITEMS + k]);
        run[k] = sum;
    }
    return run;
}
