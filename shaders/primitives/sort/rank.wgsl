// Ranks the keys of a tile by one digit, stably, with no subgroups.
//
// Threads form teams of 16, and each team holds one stretch of the tile, 16 keys a round. A team has a
// word for each digit. In a round, each thread adds its own bit to the low half of its digit's word
// and 1 to the high half. Reading the word back shows it both who shares its digit in this round and
// how many the team has had in all.

import key::{Type as Key, WORDS as KEY_WORDS, from_words as key_from_words, to_words as key_to_words};
import lanework::workgroup::scan::scan as workgroup_scan;
import package::sort::keys::{DIGITS, ITEMS, OWN_DIGITS, digit_of};
import workgroup::{THREADS, Thread, thread_rank};

// A tile goes through the stage in this many parts: 1 or 2.
@hook const PARTS: u32;

const TEAM = 16u;
const TEAMS = THREADS / TEAM;
const ONE_KEY = 1u << TEAM;
const PART_ITEMS = ITEMS / PARTS;
const PART = PART_ITEMS * THREADS;

// First the teams' words; then, once every key has its rank, the stage for `exchange`.
var<workgroup> cells: array<atomic<u32>, TEAMS * DIGITS>;

struct Ranked {
    // Where each of the thread's keys goes in the sorted tile.
    ranks: array<u32, ITEMS>,
    // For each digit that the thread looks after: where its keys begin, and how many there are.
    starts: array<u32, OWN_DIGITS>,
    counts: array<u32, OWN_DIGITS>,
}

// Where in the tile a thread's first key lies. The others follow `TEAM` apart.
fn first_slot(rank: u32) -> u32 {
    return rank / TEAM * TEAM * ITEMS + rank % TEAM;
}

fn rank_keys(thread: Thread, own_keys: array<Key, ITEMS>, first_bit: u32) -> Ranked {
    let rank = thread_rank(thread);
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

// Sends each word to its rank, and gives back those at `first`, `first + stride` and so on.
//
// A tile longer than the stage goes through it in two `PARTS`, with a `stride` of `THREADS`. That keeps
// workgroup memory small, and the longer runs of one digit store faster.
fn exchange(words: array<u32, ITEMS>, ranks: array<u32, ITEMS>, first: u32, stride: u32) -> array<u32, ITEMS> {
    var received: array<u32, ITEMS>;
    /* @unroll */ for (var part = 0u; part < PARTS; part++) {
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            if (PARTS == 1u) | ((ranks[k] >= PART) == (part == 1u)) {
                atomicStore(&cells[ranks[k] - part * PART], words[k]);
            }
        }
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < PART_ITEMS; k++) {
            received[part * PART_ITEMS + k] = atomicLoad(&cells[first + k * stride]);
        }
    }
    return received;
}

fn exchange_keys(own_keys: array<Key, ITEMS>, ranks: array<u32, ITEMS>, first: u32, stride: u32) -> array<Key, ITEMS> {
    var received = own_keys;
    /* @unroll */ for (var word = 0u; word < KEY_WORDS; word++) {
        var words: array<u32, ITEMS>;
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            words[k] = key_to_words(own_keys[k])[word];
        }
        words = exchange(words, ranks, first, stride);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            var key = key_to_words(received[k]);
            key[word] = words[k];
            received[k] = key_from_words(key);
        }
    }
    return received;
}
