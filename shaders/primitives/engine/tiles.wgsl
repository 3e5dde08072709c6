// How the engine deals out an input. A thread holds a run of neighbouring items, a workgroup's runs
// are a tile, and it takes a block of tiles at a time.

import workgroup::{THREADS, Thread, thread_rank};

// The items in a run. An odd number keeps the threads' loads in different banks of the cache.
@hook const ITEMS: u32;
// The tiles in a block.
@hook const ROUNDS: u32;
// The items in the input.
@hook fn input_length() -> u32;

const TILE = THREADS * ITEMS;
const BLOCK = TILE * ROUNDS;

// An empty input still has one block, whose workgroup calls `finish`.
fn block_count() -> u32 {
    return max((input_length() + BLOCK - 1u) / BLOCK, 1u);
}

// One workgroup takes an input of so few blocks, which saves a dispatch.
const LONE_BLOCKS = 2u;

fn is_lone() -> bool {
    return input_length() <= LONE_BLOCKS * BLOCK;
}

fn run_start(thread: Thread, tile: u32) -> u32 {
    return tile + thread_rank(thread) * ITEMS;
}

// A run that passes the end of the input repeats its last item, which is cheaper than a branch.
fn clamped(i: u32) -> u32 {
    return min(i, input_length() - 1u);
}

// Sets of a run's items are bits. These are those before item `end`, of the run that begins at `first`.
fn items_before(end: u32, first: u32) -> u32 {
    return (1u << min(max(end, first) - first, ITEMS)) - 1u;
}

fn has_item(set_of_items: u32, k: u32) -> bool {
    return (set_of_items & (1u << k)) != 0u;
}

// The set that begins at bit `first` of `low`, and goes on in `high`.
fn items_from_bit(first: u32, low: u32, high: u32) -> u32 {
    return ((low >> (first % 32u)) | ((high << 1u) << (31u - first % 32u))) & ((1u << ITEMS) - 1u);
}
