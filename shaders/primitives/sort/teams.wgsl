// Ranks the keys of a tile by one digit, in teams. A team is a subgroup, or 32 lanes of a wider one. It holds one
// stretch of the tile, a key for each lane in a round, and has a cell for each digit.

import lanework::workgroup::scan::scan as workgroup_scan;
import package::sort::digits::DIGITS;
import package::sort::threads::rank_of;
import package::sort::tile::{ITEMS, Words, cells};
import workgroup::{THREADS, Thread, lane_count};

// The most that there can be. Any beyond the real ones count nothing.
@hook const TEAMS: u32;

// What a thread that looks after a digit knows of it. The others have zeros.
struct Counts {
    by_team: array<u32, TEAMS>,
    total: u32,
}

fn team_size(thread: Thread) -> u32 {
    return min(lane_count(thread), 32u);
}

fn team_cell(thread: Thread, digit: u32) -> u32 {
    return rank_of(thread) / team_size(thread) * DIGITS + digit;
}

// Where in the tile the thread's key of a round lies.
fn slot_of(thread: Thread, round: u32) -> u32 {
    let size = team_size(thread);
    return rank_of(thread) / size * size * ITEMS + rank_of(thread) % size + round * size;
}

// A cell counts in its low half, under its own digit. So one register holds both for a key.
fn clear_cells(thread: Thread) {
    /* @unroll */ for (var k = 0u; k < TEAMS * DIGITS / THREADS; k++) {
        atomicStore(&cells[rank_of(thread) + k * THREADS], (rank_of(thread) % DIGITS) << 16u);
    }
    workgroupBarrier();
}

fn high_digit(word: u32) -> u32 {
    return (word >> 16u) % DIGITS;
}

// Gives each key a ticket: its digit, over a rank among its team's keys of that digit. Those are in the keys'
// order only if the device serves a round's lanes in theirs. NVIDIA's do, but nothing promises it.
fn take_tickets(thread: Thread, digits: Words, is_backwards: bool) -> Words {
    var tickets: Words;
    if is_backwards {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            tickets[ITEMS - 1u - k] = atomicAdd(&cells[team_cell(thread, digits[ITEMS - 1u - k])], 1u);
        }
    } else {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            tickets[k] = atomicAdd(&cells[team_cell(thread, digits[k])], 1u);
        }
    }
    return tickets;
}

fn read_counts(digit: u32) -> Counts {
    workgroupBarrier();
    var counts: Counts;
    if digit < DIGITS {
        /* @unroll */ for (var team = 0u; team < TEAMS; team++) {
            counts.by_team[team] = atomicLoad(&cells[team * DIGITS + digit]) & 0xffffu;
            counts.total += counts.by_team[team];
        }
    }
    return counts;
}

// Turns each team's counts into where its keys begin, and gives where the thread's digit does.
fn place_teams(thread: Thread, counts: Counts) -> u32 {
    let start = workgroup_scan(thread, counts.total).before;
    if rank_of(thread) < DIGITS {
        var next = start;
        /* @unroll */ for (var team = 0u; team < TEAMS; team++) {
            atomicStore(&cells[team * DIGITS + rank_of(thread)], next);
            next += counts.by_team[team];
        }
    }
    workgroupBarrier();
    return start;
}

// Where each key goes in the sorted tile, once the teams are placed.
fn ranks_of(thread: Thread, tickets: Words) -> Words {
    var ranks: Words;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        ranks[k] = atomicLoad(&cells[team_cell(thread, high_digit(tickets[k]))]) + (tickets[k] & 0xffffu);
    }
    return ranks;
}
