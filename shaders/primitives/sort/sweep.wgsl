// A radix sort that reads its keys once to count every digit, and then moves them once for each digit
// (Adinets and Merrill, "Onesweep", 2022). A workgroup takes one tile.

// Named first, so that it lies at the start of workgroup memory. NVIDIA sorts slower if it does not.
import package::sort::tile::cells;

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::grid_len;
import package::sort::ballots::{count_by_team, first_slot, place_teams, rank_by_ballots, team_size};
import package::sort::digits::{DIGITS, digit_of};
import package::sort::look_back::{count_before, publish_count};
import package::sort::sweep_plan::{NO_PASS, digit_start, first_bit_of, position_of_pass};
import package::sort::tile::{Keys, Payloads, TILE, Words, aim_digit, load_keys, load_payloads, store_tile};
import workgroup::{THREADS, Thread, thread_rank};

// The other entry points.
import package::sort::sweep_plan::{plan_passes, total_digits};
// What fills the hooks of the workgroup's scan.
import package::engine::count::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};

// The keys that a thread holds.
@hook const ITEMS: u32;
// Whether there are registers enough to load the values before the keys are ranked.
@hook const LOADS_EARLY: bool;

fn own_payloads(thread: Thread, first: u32) -> Payloads {
    if first + TILE <= grid_len() {
        return load_payloads(first + first_slot(thread), team_size(thread), vec2(0u, grid_len()), true);
    }
    return load_payloads(first + first_slot(thread), team_size(thread), vec2(0u, grid_len()), false);
}

@compute @workgroup_size(THREADS)
fn sweep(group: Workgroup, thread: Thread) {
    let tile = workgroup_index(group);
    let first = tile * TILE;
    let position = position_of_pass();
    if first >= grid_len() || position == NO_PASS {
        return;
    }
    let rank = thread_rank(thread);
    let first_bit = first_bit_of(position);
    let is_whole = first + TILE <= grid_len();

    var own_keys: Keys;
    if is_whole {
        own_keys = load_keys(first + first_slot(thread), team_size(thread), grid_len(), true);
    } else {
        own_keys = load_keys(first + first_slot(thread), team_size(thread), grid_len(), false);
    }
    // From here on, each of the first threads looks after one digit.
    let start_of_digit = digit_start(position, rank % DIGITS);
    var payloads: Payloads;
    if LOADS_EARLY {
        payloads = own_payloads(thread, first);
    }

    var digits: Words;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        digits[k] = digit_of(own_keys[k], first_bit);
    }
    // Counting comes before ranking, so that later tiles seldom have to wait.
    let count = count_by_team(thread, digits);
    publish_count(tile, rank, count);
    let start = place_teams(thread, count);
    let ranks = rank_by_ballots(thread, digits);
    if !LOADS_EARLY {
        payloads = own_payloads(thread, first);
    }

    let before = count_before(tile, rank, count, first_bit);
    if rank < DIGITS {
        aim_digit(rank, start, count, start_of_digit + before);
    }
    if is_whole {
        store_tile(rank, own_keys, payloads, ranks, first_bit, TILE, true);
    } else {
        store_tile(rank, own_keys, payloads, ranks, first_bit, grid_len() - first, false);
    }
}
