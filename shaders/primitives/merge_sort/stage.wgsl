// A tile of keys in workgroup memory, and the merging of two sorted stretches of it. Each thread finds
// where its own run of the result begins, and merges that alone.

import package::merge::path::staged_corner;
import package::merge_sort::compare::{comparable, hold_key, precedes};
import package::sort::keys::are_keys_in_place;
import staged::{Type as Key, WORDS as KEY_WORDS, from_words as key_from_words, to_words as key_to_words};
import workgroup::THREADS;

// The keys in a thread's run. Odd, so that runs fall in different memory banks.
@hook const ITEMS: u32;
// Whether a result is where each key came from. If not, the staged keys are all that is wanted.
@hook const KEEPS_SOURCES: bool;
// Whether a tile holds many segments, so that a merge may begin and end within a run.
@hook const IS_SEGMENTED: bool;

const TILE = THREADS * ITEMS;

// Each word of the keys in turn, or else their sources.
var<workgroup> stage: array<u32, TILE * KEY_WORDS>;

alias Keys = array<Key, ITEMS>;
alias Items = array<u32, ITEMS>;

struct Run {
    keys: Keys,
    // Where on the stage each was.
    sources: Items,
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

fn hold_keys(items: Items, in_place: bool) -> Keys {
    var own_keys: Keys;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        own_keys[k] = hold_key(items[k], in_place);
    }
    return own_keys;
}

fn load_keys(items: Items, may_be_in_place: bool) -> Keys {
    var own_keys: Keys;
    if may_be_in_place && are_keys_in_place() {
        own_keys = hold_keys(items, true);
    } else {
        own_keys = hold_keys(items, false);
    }
    return own_keys;
}

// The tile must not be empty. Past its end, the stage repeats its last key.
fn load_tile(rank: u32, tile: Tile, may_be_in_place: bool) {
    var items: Items;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        items[k] = item_at(tile, min(rank + k * THREADS, tile.len - 1u));
    }
    let own_keys = load_keys(items, may_be_in_place);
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

fn right_goes_first(left: u32, right: u32, is_staged: bool) -> bool {
    if is_staged {
        return precedes(staged_key(right), staged_key(left));
    }
    return precedes(comparable(hold_key(right, false)), comparable(hold_key(left, false)));
}

// `select`, for any key.
fn either(if_not: Key, if_so: Key, condition: bool) -> Key {
    var chosen = if_not;
    if condition {
        chosen = if_so;
    }
    return chosen;
}

// The thread's run once `begin..middle` and `middle..end` are merged, with ties going to the left. Keys of other
// segments stay as they are in `own`.
fn merge_run(rank: u32, own: Run, begin: u32, middle: u32, end: u32) -> Run {
    let first = rank * ITEMS;
    let taken = clamp(first, begin, end) - begin;
    var left = staged_corner(vec3(begin, middle, end), taken);

    // A side that has run out is still compared, which costs less than a branch.
    let last = min(end, TILE) - 1u;
    var right = begin + middle + taken - left;
    var left_key = staged_key(min(left, last));
    var right_key = staged_key(min(right, last));
    var run: Run;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let is_merged = !IS_SEGMENTED | (first + k - begin < end - begin);
        let takes_right = is_merged & (right < end) & ((left >= middle) | precedes(right_key, left_key));
        let takes_left = is_merged & !takes_right;
        let source = select(left, right, takes_right);
        let next = staged_key(min(source + 1u, last));
        run.sources[k] = select(first + k, source, is_merged);
        run.keys[k] = either(own.keys[k], either(left_key, right_key, takes_right), is_merged);
        left_key = either(left_key, next, takes_left);
        right_key = either(right_key, next, takes_right);
        left += u32(takes_left);
        right += u32(takes_right);
    }
    return run;
}
