// A tile of keys in workgroup memory, and the merging of two sorted stretches of it. Each thread finds
// where its own run of the result begins, and merges that alone (Odeh and others, "Merge Path", 2012).

import package::merge_sort::compare::{comparable, hold_key, precedes};
import staged::{Type as Key, WORDS as KEY_WORDS, from_words as key_from_words, to_words as key_to_words};
import workgroup::THREADS;

// The keys in a thread's run. Odd, so that runs fall in different memory banks.
@hook const ITEMS: u32;
// Whether a result is where each key came from. If not, the staged keys are all that is wanted.
@hook const KEEPS_SOURCES: bool;

const TILE = THREADS * ITEMS;

// Each word of the keys in turn, or else their sources.
var<workgroup> stage: array<u32, TILE * KEY_WORDS>;

struct Run {
    keys: array<Key, ITEMS>,
    // Where on the stage each was.
    sources: array<u32, ITEMS>,
}

// The keys of a tile come from two places in the input.
struct Tile {
    len: u32,
    left_len: u32,
    left_first: u32,
    right_first: u32,
}

fn item_at(tile: Tile, at: u32) -> u32 {
    return select(tile.right_first + at - tile.left_len, tile.left_first + at, at < tile.left_len);
}

fn staged_key(at: u32) -> Key {
    var words: array<u32, KEY_WORDS>;
    /* @unroll */ for (var word = 0u; word < KEY_WORDS; word++) {
        words[word] = stage[word * TILE + at];
    }
    return key_from_words(words);
}

fn stage_key(at: u32, key: Key) {
    let words = key_to_words(key);
    /* @unroll */ for (var word = 0u; word < KEY_WORDS; word++) {
        stage[word * TILE + at] = words[word];
    }
}

fn stage_keys(rank: u32, run: Run) {
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        stage_key(rank * ITEMS + k, run.keys[k]);
    }
}

fn stage_sources(rank: u32, run: Run) {
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        stage[rank * ITEMS + k] = run.sources[k];
    }
}

// The tile must not be empty.
fn load_tile(rank: u32, tile: Tile) {
    var own_keys: array<Key, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        own_keys[k] = hold_key(item_at(tile, min(rank + k * THREADS, tile.len - 1u)));
    }
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        stage_key(rank + k * THREADS, comparable(own_keys[k]));
    }
    workgroupBarrier();
}

fn stage_result(rank: u32, run: Run) {
    workgroupBarrier();
    if KEEPS_SOURCES {
        stage_sources(rank, run);
    } else {
        stage_keys(rank, run);
    }
    workgroupBarrier();
}

// The thread's run once `begin..middle` and `middle..end` are merged, with ties going to the left. Outside
// them, its keys stay as they are in `own`.
fn merge_run(rank: u32, own: Run, begin: u32, middle: u32, end: u32) -> Run {
    let first = rank * ITEMS;
    let taken = clamp(first, begin, end) - begin;
    var left = begin + max(taken, end - middle) - (end - middle);
    var most = min(begin + taken, middle);
    // What is taken from one side is not taken from the other, so the two places have this sum.
    let sum = begin + middle + taken;
    while left < most {
        let probe = (left + most) / 2u;
        if precedes(staged_key(sum - 1u - probe), staged_key(probe)) {
            most = probe;
        } else {
            left = probe + 1u;
        }
    }

    var right = sum - left;
    var left_key = staged_key(min(left, TILE - 1u));
    var right_key = staged_key(min(right, TILE - 1u));
    var run = own;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        run.sources[k] = first + k;
        if first + k - begin < end - begin {
            let takes_right = right < end && (left >= middle || precedes(right_key, left_key));
            let source = select(left, right, takes_right);
            let next = staged_key(min(source + 1u, TILE - 1u));
            run.sources[k] = source;
            if takes_right {
                run.keys[k] = right_key;
                right_key = next;
                right++;
            } else {
                run.keys[k] = left_key;
                left_key = next;
                left++;
            }
        }
    }
    return run;
}
