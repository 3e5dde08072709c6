// Ranks the keys of a tile by one digit, stably, with subgroups.
//
// A team is a subgroup, or 32 lanes of a wider one. It holds one stretch of the tile, a key for each lane
// in a round, and has a cell for each digit. A ballot on each bit shows a lane who shares its digit in the
// round, and the last of those takes ranks from the cell for all of them.

import lanework::workgroup::scan::scan as workgroup_scan;
import package::sort::digits::{DIGITS, DIGIT_BITS};
import package::sort::tile::{ITEMS, Words, cells};
import workgroup::{THREADS, Thread, lane_count, thread_rank};

// The most that there can be. Any beyond the real ones count nothing.
@hook const TEAMS: u32;

fn team_size(thread: Thread) -> u32 {
    return min(lane_count(thread), 32u);
}

fn team_cells(thread: Thread) -> u32 {
    return thread_rank(thread) / team_size(thread) * DIGITS;
}

// Where in the tile a thread's first key lies. The others follow `team_size` apart.
fn first_slot(thread: Thread) -> u32 {
    let size = team_size(thread);
    return thread_rank(thread) / size * size * ITEMS + thread.lane % size;
}

// Gives each of the first threads the tile's count of its digit, and the others 0.
fn count_by_team(thread: Thread, digits: Words) -> u32 {
    let rank = thread_rank(thread);
    /* @unroll */ for (var k = 0u; k < TEAMS * DIGITS / THREADS; k++) {
        atomicStore(&cells[rank + k * THREADS], 0u);
    }
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        atomicAdd(&cells[team_cells(thread) + digits[k]], 1u);
    }
    workgroupBarrier();
    var count = 0u;
    if rank < DIGITS {
        /* @unroll */ for (var team = 0u; team < TEAMS; team++) {
            count += atomicLoad(&cells[team * DIGITS + rank]);
        }
    }
    return count;
}

// Turns each team's counts into where its keys begin, and gives where the thread's digit does.
fn place_teams(thread: Thread, count: u32) -> u32 {
    let start = workgroup_scan(thread, count).before;
    if thread_rank(thread) < DIGITS {
        var next = start;
        /* @unroll */ for (var team = 0u; team < TEAMS; team++) {
            let cell = team * DIGITS + thread_rank(thread);
            let teams_count = atomicLoad(&cells[cell]);
            atomicStore(&cells[cell], next);
            next += teams_count;
        }
    }
    workgroupBarrier();
    return start;
}

fn rank_by_ballots(thread: Thread, digits: Words) -> Words {
    let lane = thread.lane % 32u;
    // A constant, where the subgroup's size is known.
    let word = select(0u, thread.lane / 32u, lane_count(thread) > 32u);
    var ranks: Words;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        var peers = 0xffffffffu >> (32u - team_size(thread));
        /* @unroll */ for (var bit = 0u; bit < DIGIT_BITS; bit++) {
            let is_set = (digits[k] & (1u << bit)) != 0u;
            let those_set = subgroupBallot(is_set)[word];
            peers &= select(~those_set, those_set, is_set);
        }
        let peers_below = countOneBits(peers & ((1u << lane) - 1u));
        let last_peer = firstLeadingBit(peers);
        var first_rank = 0u;
        if lane == last_peer {
            first_rank = atomicAdd(&cells[team_cells(thread) + digits[k]], peers_below + 1u);
        }
        ranks[k] = subgroupShuffle(first_rank, word * 32u + last_peer) + peers_below;
    }
    return ranks;
}
