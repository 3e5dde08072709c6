// The workgroup scan, by shuffles within each subgroup and one exchange between them.

struct Thread {
    @builtin(subgroup_id) subgroup: u32,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_invocation_id) lane: u32,
}

// `FIXED_LANES` and `FIXED_SUBGROUPS` are 0 unless the device has only one subgroup size.
var<workgroup> subgroup_totals: array<Carry, select(FIXED_SUBGROUPS, THREADS / 4u, FIXED_LANES == 0u)>;

// Not `subgroup_size`, which also counts lanes that the driver left idle.
fn lane_count(thread: Thread) -> u32 {
    return select(FIXED_LANES, THREADS / thread.subgroups, FIXED_LANES == 0u);
}

// Not `local_invocation_index`, which need not follow the lanes.
fn thread_rank(thread: Thread) -> u32 {
    return thread.subgroup * lane_count(thread) + thread.lane;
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

fn scan_subgroups_step(thread: Thread, so_far: lanework_Scanned, subgroup: u32) -> lanework_Scanned {
    var next = lanework_Scanned(so_far.before, carry_join(so_far.total, subgroup_totals[subgroup]));
    if subgroup < thread.subgroup {
        next.before = next.total;
    }
    return next;
}

// Each loop comes twice: unrolled for a fixed subgroup size, and rolled for any other.
fn lanework_scan(thread: Thread, carry: Carry) -> lanework_Scanned {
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

    var scanned = lanework_Scanned(carry_none(), carry_none());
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
