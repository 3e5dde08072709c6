// Ranks the kept items of a tile by ballots. Each subgroup holds one stretch of the tile, with
// neighbouring items in neighbouring lanes, so that loads and stores coalesce.

struct Ranking {
    // How many items of the tile are kept.
    total: u32,
    // The rank of the subgroup's next kept item.
    next: u32,
}

// Where in the tile a thread's item `k` lies.
fn item_slot(thread: Thread, k: u32) -> u32 {
    return (thread.subgroup * ITEMS + k) * lane_count(thread) + thread.lane;
}

// Bit k of `kept` is set if the thread keeps its item k.
fn start_ranking(thread: Thread, kept: u32) -> Ranking {
    let scanned = lanework_scan(thread, carry_of_count(countOneBits(kept)));
    return Ranking(count_of(scanned.total), subgroupBroadcastFirst(count_of(scanned.before)));
}

// How many kept items lie before item `k`. Every thread calls this for each k in turn.
fn rank_item(ranking: ptr<function, Ranking>, thread: Thread, k: u32, is_kept: bool) -> u32 {
    let ballot = subgroupBallot(is_kept);
    var rank = (*ranking).next;
    /* @unroll */ for (var word = 0u; word < BALLOT_WORDS; word++) {
        let lanes_below = max(thread.lane, word * 32u) - word * 32u;
        let below = select((1u << (lanes_below & 31u)) - 1u, 0xffffffffu, lanes_below >= 32u);
        rank += countOneBits(ballot[word] & below);
        (*ranking).next += countOneBits(ballot[word]);
    }
    return rank;
}
