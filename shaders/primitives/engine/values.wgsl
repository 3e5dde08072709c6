// What comes before the items of a scan or a reduction: an optional initial value, or the total of the
// chunk before.

import linker::{chunk_params, grid_len, initial_len, initial_start};
import operator::{RawValue, TALLY_WORDS, Tally, empty, tally_from_words, tally_to_words};
import package::engine::input::ChunkParams;

// Whether a chunk passes on its tally's words, because its stored total would have lost some of it.
@hook const RELAYS_WORDS: bool;
@if(RELAYS_WORDS) import linker::relayed_len;

@group(0) @binding(2) var<storage> initial: array<RawValue>;
// The tally after each chunk so far, this one's last. Empty if there is only one chunk.
@if(RELAYS_WORDS) @group(0) @binding(4) var<storage, read_write> relayed: array<u32>;

fn input_length() -> u32 {
    return min(grid_len(), chunk_params().capacity);
}

@if(!RELAYS_WORDS) fn seed() -> Tally {
    if initial_len() == 0u {
        return empty();
    }
    return operator::load(initial[initial_start()]);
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
    let value = operator::value_of(operator::load(initial[initial_start()]));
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
