// The engine behind every primitive that carries something along its input. A workgroup holds a tile
// of items at a time, and takes whole blocks of tiles.

import lanework::workgroup::carry::{Carry, carry_none};
import workgroup::{THREADS, Thread};

// The items of a tile that each thread holds.
@hook const ITEMS: u32;
// The tiles in a block.
@hook const ROUNDS: u32;
// The items in the input.
@hook fn input_length() -> u32;
// All that is read from memory for one item.
@hook alias Loaded;
// It must do nothing but read. It is apart from `carry_of` so that a barrier can stand between them.
// Without one, drivers sink each load into the first branch that uses it, and loads no longer overlap.
@hook fn load(i: u32) -> Loaded;
// What item `i` adds to the carry.
@hook fn carry_of(loaded: Loaded, i: u32) -> Carry;
// What comes before the input.
@hook fn seed() -> Carry;

const TILE = THREADS * ITEMS;
const BLOCK = TILE * ROUNDS;

// An empty input still has one block, whose workgroup calls `finish`.
fn block_count() -> u32 {
    return max((input_length() + BLOCK - 1u) / BLOCK, 1u);
}

// `whole` says that `i` is known to be in range. Callers pass a literal, so the tests fold away.
fn load_clamped(i: u32, whole: bool) -> Loaded {
    return load(select(min(i, input_length() - 1u), i, whole));
}

fn carry_or_none(loaded: Loaded, i: u32, whole: bool) -> Carry {
    var carry = carry_none();
    if whole | (i < input_length()) {
        carry = carry_of(loaded, i);
    }
    return carry;
}

// For a primitive that loads nothing before it needs it.
alias Nothing = bool;

fn fetch_nothing(thread: Thread, first: u32) -> Nothing {
    return false;
}
