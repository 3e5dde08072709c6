// Scan and reduce across a workgroup, in the order of `thread_rank`.
//
// Every thread must call these, in uniform control flow. Each begins with a barrier, so calls can
// follow one another.

import workgroup::{
    FIXED_LANES, FIXED_LANE_BITS, FIXED_SUBGROUPS, HAS_SUBGROUPS, MOST_SHUFFLED_WORDS, THREADS, Thread,
    thread_rank,
};
@if(HAS_SUBGROUPS) import workgroup::lane_count;
import package::workgroup::carry::{
    CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words,
};

const SHUFFLES = HAS_SUBGROUPS && CARRY_WORDS <= MOST_SHUFFLED_WORDS;

public struct Scanned {
    // All the threads of lower rank, joined.
    before: Carry,
    total: Carry,
}

public fn reduce(thread: Thread, carry: Carry) -> Carry {
    return scan(thread, carry).total;
}

const ROWS = THREADS / 16u;

// The 17th cell of a row holds its total, and keeps the rows in different memory banks.
var<workgroup> rows: array<Carry, ROWS * 17u>;

// With no subgroups the threads form rows of 16, and one thread scans each row.
@if(!SHUFFLES) public fn scan(thread: Thread, carry: Carry) -> Scanned {
    let rank = thread_rank(thread);
    let own_row = rank / 16u;
    let own_cell = rank + own_row;
    workgroupBarrier();
    rows[own_cell] = carry;
    workgroupBarrier();

    if rank < ROWS {
        let row = rank * 17u;
        var sum = carry_none();
        /* @unroll for speed */ for (var k = 0u; k < 16u; k++) {
            let cell = rows[row + k];
            rows[row + k] = sum;
            sum = carry_join(sum, cell);
        }
        rows[row + 16u] = sum;
    }
    workgroupBarrier();

    var rows_before = carry_none();
    var total = carry_none();
    /* @unroll for speed */ for (var row = 0u; row < ROWS; row++) {
        if row == own_row {
            rows_before = total;
        }
        total = carry_join(total, rows[row * 17u + 16u]);
    }
    return Scanned(carry_join(rows_before, rows[own_cell]), total);
}

var<workgroup> subgroup_totals: array<Carry, select(FIXED_SUBGROUPS, THREADS / 4u, FIXED_LANES == 0u)>;

// Shuffles within each subgroup, and one exchange between them. Each loop comes twice: unrolled for a
// known subgroup size, and rolled for any other.
@if(SHUFFLES) public fn scan(thread: Thread, carry: Carry) -> Scanned {
    let lanes = lane_count(thread);
    var through = carry;
    /* @unroll */ for (var step = 0u; step < FIXED_LANE_BITS; step++) {
        through = scan_lanes_step(thread, through, 1u << step);
    }
    if FIXED_LANES == 0u {
        for (var distance = 1u; distance < lanes; distance *= 2u) {
            through = scan_lanes_step(thread, through, distance);
        }
    }
    let lanes_before = carry_from_below(through, 1u);

    workgroupBarrier();
    if thread.lane == lanes - 1u {
        subgroup_totals[thread.subgroup] = through;
    }
    workgroupBarrier();

    var scanned = Scanned(carry_none(), carry_none());
    /* @unroll */ for (var subgroup = 0u; subgroup < FIXED_SUBGROUPS; subgroup++) {
        scanned = scan_subgroups_step(thread, scanned, subgroup);
    }
    if FIXED_LANES == 0u {
        for (var subgroup = 0u; subgroup < thread.subgroups; subgroup++) {
            scanned = scan_subgroups_step(thread, scanned, subgroup);
        }
    }
    if thread.lane > 0u {
        scanned.before = carry_join(scanned.before, lanes_before);
    }
    return scanned;
}

fn carry_from_below(carry: Carry, distance: u32) -> Carry {
    var words = carry_to_words(carry);
    /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
        words[k] = subgroupShuffleUp(words[k], distance);
    }
    return carry_from_words(words);
}

fn scan_lanes_step(thread: Thread, carry: Carry, distance: u32) -> Carry {
    let below = carry_from_below(carry, distance);
    var joined = carry;
    if thread.lane >= distance {
        joined = carry_join(below, carry);
    }
    return joined;
}

fn scan_subgroups_step(thread: Thread, so_far: Scanned, subgroup: u32) -> Scanned {
    var next = Scanned(so_far.before, carry_join(so_far.total, subgroup_totals[subgroup]));
    if subgroup < thread.subgroup {
        next.before = next.total;
    }
    return next;
}
