// A radix sort that reads its keys once to count every digit, and then moves them once for each digit
// (Adinets and Merrill, "Onesweep", 2022). A workgroup takes one tile. It ranks the keys in a fast way that
// may not be stable, verifies that it was, and otherwise moves them again.

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::grid_len;
import package::sort::ballots::move_by_ballots;
import package::sort::digits::DIGITS;
import package::sort::look_back::{count_before, is_stalled, publish_count};
import package::sort::store::{aim_digit, store_tile};
import package::sort::sweep_plan::{NO_PASS, digit_start, first_bit_of, position_of_pass};
import package::sort::teams::{clear_cells, place_teams, ranks_of, read_counts, slot_of, take_tickets, team_size};
import package::sort::threads::rank_of;
import package::sort::tile::{Keys, Payloads, Stripe, TILE, digits_of, load_keys, load_payloads, stripe_of};
import package::sort::verify::{disorder, send_tags, sort_tile, take_tags};
import workgroup::{THREADS, Thread};

// The other entry points.
import package::sort::sweep_plan::{plan_passes, total_digits};
// What fills the hooks of the workgroup's scan.
import package::engine::count::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};

// Whether there are registers enough to load the values while the teams are placed.
@hook const LOADS_EARLY: bool;
// See verify.wgsl.
@hook const IS_BARE: bool;

fn own_payloads(stripe: Stripe, is_whole: bool) -> Payloads {
    if is_whole {
        return load_payloads(stripe, 0u, true);
    }
    return load_payloads(stripe, 0u, false);
}

@compute @workgroup_size(THREADS)
fn sweep(group: Workgroup, thread: Thread) {
    let tile = workgroup_index(group);
    let first = tile * TILE;
    let position = position_of_pass();
    if first >= grid_len() || position == NO_PASS {
        return;
    }
    let rank = rank_of(thread);
    let first_bit = first_bit_of(position);
    let len = min(grid_len() - first, TILE);
    let stripe = stripe_of(first + slot_of(thread, 0u), team_size(thread), grid_len());

    var own_keys: Keys;
    if len == TILE {
        own_keys = load_keys(stripe, true);
    } else {
        own_keys = load_keys(stripe, false);
    }
    // From here on, each of the first threads looks after one digit.
    let start_of_digit = digit_start(position, rank % DIGITS);
    atomicStore(&disorder, 0u);
    clear_cells(thread);

    let tickets = take_tickets(thread, digits_of(own_keys, first_bit), is_stalled(tile));
    let counts = read_counts(rank);
    publish_count(tile, rank, counts.total);
    var payloads: Payloads;
    if LOADS_EARLY {
        payloads = own_payloads(stripe, len == TILE);
    }
    let start = place_teams(thread, counts);
    let ranks = ranks_of(thread, tickets);
    send_tags(thread, tickets, ranks);

    let before = count_before(tile, rank, counts.total, first_bit);
    if rank < DIGITS {
        aim_digit(rank, start, counts.total, start_of_digit + before);
    }
    if !LOADS_EARLY {
        payloads = own_payloads(stripe, len == TILE);
    }
    let tags = take_tags(rank);
    // Only bare keys are moved faster by a second copy of this, for whole tiles.
    if IS_BARE & (len == TILE) {
        store_tile(rank, sort_tile(thread, own_keys, ranks, tags, first_bit, TILE), payloads, TILE, true);
    } else {
        store_tile(rank, sort_tile(thread, own_keys, ranks, tags, first_bit, len), payloads, len, false);
    }
    if workgroupUniformLoad(&disorder) != 0u {
        move_by_ballots(thread, first, first_bit);
    }
}
