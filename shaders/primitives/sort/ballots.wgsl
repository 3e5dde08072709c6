// Moves a tile again, in a slow way that is stable on any device. A ballot on each bit of the digits shows a lane
// who shares its own in a round.

import linker::grid_len;
import package::sort::digits::{DIGIT_BITS, digit_of};
import package::sort::keys::write_key;
import package::sort::order::padded_key;
import package::sort::payload::{load_payload, store_payload};
import package::sort::store::digit_shifts;
import package::sort::teams::{clear_cells, place_teams, read_counts, slot_of, team_cell};
import package::sort::tile::{ITEMS, cells};
import workgroup::{Thread, thread_rank};

// How many of the team's earlier lanes have the same digit.
fn peers_before(thread: Thread, digit: u32) -> u32 {
    var peers = (1u << (thread.lane % 32u)) - 1u;
    /* @unroll */ for (var bit = 0u; bit < DIGIT_BITS; bit++) {
        let is_set = (digit & (1u << bit)) != 0u;
        let those_set = subgroupBallot(is_set)[thread.lane / 32u];
        peers &= select(~those_set, those_set, is_set);
    }
    return countOneBits(peers);
}

// Every digit must have been aimed.
fn move_by_ballots(thread: Thread, first: u32, first_bit: u32) {
    // This overwrites what other threads have stored.
    storageBarrier();
    clear_cells(thread);
    for (var round = 0u; round < ITEMS; round++) {
        let key = padded_key(first + slot_of(thread, round), grid_len(), false);
        atomicAdd(&cells[team_cell(thread, digit_of(key, first_bit))], 1u);
    }
    _ = place_teams(thread, read_counts(thread_rank(thread)));
    for (var round = 0u; round < ITEMS; round++) {
        let i = first + slot_of(thread, round);
        let key = padded_key(i, grid_len(), false);
        let digit = digit_of(key, first_bit);
        let place = digit_shifts[digit] + atomicLoad(&cells[team_cell(thread, digit)]) + peers_before(thread, digit);
        workgroupBarrier();
        atomicAdd(&cells[team_cell(thread, digit)], 1u);
        if i < grid_len() {
            write_key(place, key);
            store_payload(place, load_payload(i, 0u));
        }
        workgroupBarrier();
    }
}
