// Ranks the keys of a tile by one digit, stably, with no subgroups.
//
// Threads form teams of 16, and each team holds one stretch of the tile, 16 keys a round. A team has a
// word for each digit. In a round, each thread adds its own bit to the low half of its digit's word
// and 1 to the high half. Reading the word back shows it both who shares its digit in this round and
// how many the team has had in all.

import lanework::workgroup::scan::scan as workgroup_scan;
import package::sort::digits::{DIGITS, digit_of};
import package::sort::threads::rank_of;
import package::sort::tile::{ITEMS, Keys, Words, cells};
import workgroup::{THREADS, Thread};

const TEAM = 16u;
const TEAMS = THREADS / TEAM;
const ONE_KEY = 1u << TEAM;
// The digits that each thread looks after.
const OWN_DIGITS = DIGITS / THREADS;

struct Ranked {
    // Where each of the thread's keys goes in the sorted tile.
    ranks: Words,
    // For each digit that the thread looks after: where its keys begin, and how many there are.
    starts: array<u32, OWN_DIGITS>,
    counts: array<u32, OWN_DIGITS>,
}

// Where in the tile a thread's first key lies. The others follow `TEAM` apart.
fn first_slot(rank: u32) -> u32 {
    return rank / TEAM * TEAM * ITEMS + rank % TEAM;
}

fn rank_keys(thread: Thread, own_keys: Keys, first_bit: u32) -> Ranked {
    let rank = rank_of(thread);
    let own_bit = 1u << (rank % TEAM);
    let team_cells = rank / TEAM * DIGITS;
    var ranked: Ranked;

    workgroupBarrier();
    /* @unroll for speed */ for (var k = 0u; k < 16u; k++) {
        atomicStore(&cells[rank + k * THREADS], 0u);
    }
    workgroupBarrier();

    // Rank within the team.
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let cell = team_cells + digit_of(own_keys[k], first_bit);
        atomicAdd(&cells[cell], ONE_KEY + own_bit);
        workgroupBarrier();
        let seen = atomicLoad(&cells[cell]);
        ranked.ranks[k] = (seen >> TEAM) - countOneBits(seen & (ONE_KEY - own_bit));
        workgroupBarrier();
        // This leaves the high half alone, so the counts below need not wait for it.
        atomicSub(&cells[cell], own_bit);
    }

    // Turn each team's counts into where its keys begin.
    var own_total = 0u;
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        /* @unroll for speed */ for (var team = 0u; team < TEAMS; team++) {
            ranked.counts[d] += atomicLoad(&cells[team * DIGITS + rank * OWN_DIGITS + d]) >> TEAM;
        }
        own_total += ranked.counts[d];
    }
    var start = workgroup_scan(thread, own_total).before;
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        ranked.starts[d] = start;
        /* @unroll for speed */ for (var team = 0u; team < TEAMS; team++) {
            start += atomicExchange(&cells[team * DIGITS + rank * OWN_DIGITS + d], start) >> TEAM;
        }
    }
    workgroupBarrier();

    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        ranked.ranks[k] += atomicLoad(&cells[team_cells + digit_of(own_keys[k], first_bit)]);
    }
    return ranked;
}
