// How many keys of each digit lie in the tiles before one. A tile publishes its own counts, adds up those
// before it until it meets a running total, and publishes its running total in turn.
//
// A tile that is late is counted afresh from the keys, so no wait is without bound.

import package::sort::digits::{DIGITS, digit_of};
import package::sort::keys::read_key;
import package::sort::sweep_plan::{MOST_POSITIONS, rows, turn};
import package::sort::tile::TILE;
import workgroup::THREADS;

// The tiles that are read in one look.
@hook const WINDOW: u32;
// How many looks in vain a thread takes before it gives up on a tile.
@hook const SPINS: u32;
// For tests: tile n is never heard from, and takes its ranks backwards, if bit n % 32 is set.
@hook const STALLED_TILES: u32;

// A word is a count under a state of two bits. Each pass moves the states on by two, so what one leaves as
// `RUNNING` is `STALE` to the next, and nothing is cleared between them.
const STALE = 0u;
const OWN = 1u;
const RUNNING = 2u;
const COUNT_BITS = 30u;

// One more than the latest tile that some thread has given up on.
var<workgroup> late_tile: atomic<u32>;
var<workgroup> late_counts: array<atomic<u32>, DIGITS>;

struct Search {
    // The tiles before this are still to be added.
    reached: u32,
    sum: u32,
}

fn publish(tile: u32, digit: u32, state: u32, count: u32) {
    atomicStore(&rows[(MOST_POSITIONS + tile) * DIGITS + digit], ((state + 2u * turn()) << COUNT_BITS) | count);
}

// A barrier must come between this and `count_before`.
fn publish_count(tile: u32, digit: u32, count: u32) {
    if digit < DIGITS {
        publish(tile, digit, select(OWN, RUNNING, tile == 0u), count);
    }
    if digit == 0u {
        atomicStore(&late_tile, 0u);
    }
}

fn is_stalled(tile: u32) -> bool {
    return ((STALLED_TILES >> (tile % 32u)) & 1u) != 0u;
}

fn state_of(word: u32, tile: u32) -> u32 {
    return select(((word >> COUNT_BITS) - 2u * turn()) % 4u, STALE, is_stalled(tile));
}

fn look_back(start: Search, tile: u32, digit: u32, count: u32, patience: u32) -> Search {
    var search = start;
    var in_vain = 0u;
    while in_vain < patience && search.reached > 0u {
        let nearest = search.reached - 1u;
        var words: array<u32, WINDOW>;
        /* @unroll */ for (var k = 0u; k < WINDOW; k++) {
            words[k] = atomicLoad(&rows[(MOST_POSITIONS + max(nearest, k) - k) * DIGITS + digit]);
        }
        var goes_on = true;
        /* @unroll */ for (var k = 0u; k < WINDOW; k++) {
            let state = state_of(words[k], nearest - k);
            goes_on &= (search.reached > 0u) & (state != STALE);
            if goes_on {
                search = Search(select(nearest - k, 0u, state == RUNNING), search.sum + words[k] % (1u << COUNT_BITS));
            }
        }
        in_vain += u32(search.reached > nearest);
        if search.reached == 0u {
            publish(tile, digit, RUNNING, search.sum + count);
        }
    }
    return search;
}

// Only the last tile can be short, and none waits for that.
fn count_afresh(tile: u32, rank: u32, first_bit: u32) -> u32 {
    if rank < DIGITS {
        atomicStore(&late_counts[rank], 0u);
    }
    atomicStore(&late_tile, 0u);
    workgroupBarrier();
    for (var i = rank; i < TILE; i += THREADS) {
        atomicAdd(&late_counts[digit_of(read_key(tile * TILE + i), first_bit)], 1u);
    }
    workgroupBarrier();
    return atomicLoad(&late_counts[rank % DIGITS]);
}

// Every thread must call this, even one that looks after no digit. It ends with a barrier.
fn count_before(tile: u32, digit: u32, count: u32, first_bit: u32) -> u32 {
    var search = Search(select(0u, tile, digit < DIGITS), 0u);
    var patience = SPINS;
    loop {
        search = look_back(search, tile, digit, count, patience);
        if search.reached > 0u {
            atomicMax(&late_tile, search.reached);
        }
        let late = workgroupUniformLoad(&late_tile);
        if late == 0u {
            break;
        }
        let counted = count_afresh(late - 1u, digit, first_bit);
        if search.reached == late {
            search = Search(late - 1u, search.sum + counted);
            if late == 1u {
                publish(tile, digit, RUNNING, search.sum + count);
            }
        }
        patience = 1u;
    }
    return search.sum;
}
