// The threads of a workgroup, in the order that collectives take them. `Workgroup::program` links this
// as the module `workgroup`.

// The threads in a workgroup.
@hook public const THREADS: u32;
// Whether they work in subgroups.
@hook public const HAS_SUBGROUPS: bool;
// The subgroup size, its logarithm and the number of subgroups if they are known, and otherwise 0.
@hook public const FIXED_LANES: u32;
@hook const FIXED_LANE_BITS: u32;
@hook const FIXED_SUBGROUPS: u32;
// Past this, a carry goes through workgroup memory and is not shuffled.
@hook const MOST_SHUFFLED_WORDS: u32;

@if(!HAS_SUBGROUPS) public struct Thread {
    @builtin(local_invocation_index) index: u32,
}

@if(!HAS_SUBGROUPS) public fn thread_rank(thread: Thread) -> u32 {
    return thread.index;
}

@if(HAS_SUBGROUPS) public struct Thread {
    @builtin(subgroup_id) subgroup: u32,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_invocation_id) lane: u32,
}

// Not `local_invocation_index`, which need not follow the lanes.
@if(HAS_SUBGROUPS) public fn thread_rank(thread: Thread) -> u32 {
    return thread.subgroup * lane_count(thread) + thread.lane;
}

// Not `subgroup_size`, which also counts lanes that the driver left idle.
@if(HAS_SUBGROUPS) public fn lane_count(thread: Thread) -> u32 {
    return select(FIXED_LANES, THREADS / thread.subgroups, FIXED_LANES == 0u);
}
