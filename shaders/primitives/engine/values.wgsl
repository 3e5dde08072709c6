// What comes before the items of a scan or a reduction: an optional initial value, or the total of the
// chunk before.

import linker::{chunk_params, grid_len, initial_len, initial_start};
import operator::{TALLY_WORDS, Tally, empty, tally_from_words, tally_to_words};
import package::engine::input::ChunkParams;
import result::{Cell, PER_CELL, from_cell};

// Whether a chunk passes on its tally's words, because its stored total would have lost some of it.
@hook const RELAYS_WORDS: bool;
@if(RELAYS_WORDS) import linker::relayed_len;

@group(0) @binding(2) var<storage> initial: array<Cell>;
// The tally after each chunk so far, this one's last. Empty if there is only one chunk.
@if(RELAYS_WORDS) @group(0) @binding(4) var<storage, read_write> relayed: array<u32>;

fn input_length() -> u32 {
    return min(grid_len(), chunk_params().capacity);
}

fn initial_tally() -> Tally {
    return operator::load(from_cell(initial[initial_start() / PER_CELL], initial_start()));
}

@if(!RELAYS_WORDS) fn seed() -> Tally {
    if initial_len() == 0u {
        return empty();
    }
    return initial_tally();
}

@if(!RELAYS_WORDS) fn relay(total: Tally) {}

@if(RELAYS_WORDS) fn seed() -> Tally {
    if relayed_len() > TALLY_WORDS {
        var words: array<u32, TALLY_WORDS>;
        /* @unroll */ for (var k = 0u; k < TALLY_WORDS; k++) {
            words[k] = relayed[relayed_len() - 2u * TALLY_WORDS + k];
        }
        return tally_from_words(words);
    }
    if initial_len() == 0u {
        return empty();
    }
    // The caller's initial value counts as an item.
    let value = operator::value_of(initial_tally());
    return operator::tally_of(operator::lift(value, 0u));
}

@if(RELAYS_WORDS) fn relay(total: Tally) {
    if relayed_len() != 0u {
        let words = tally_to_words(total);
        /* @unroll */ for (var k = 0u; k < TALLY_WORDS; k++) {
            relayed[relayed_len() - TALLY_WORDS + k] = words[k];
        }
    }
}
