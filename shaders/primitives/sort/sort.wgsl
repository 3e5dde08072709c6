// A stable least-significant-digit radix sort, 8 bits a pass.

// Named first, so that it lies at the start of workgroup memory. NVIDIA sorts slower if it does not.
import package::sort::rank::cells;

// The entry points.
import package::sort::passes::{count_digits, move_keys, scan_digits};
// False for long tiles, which are only for many keys.
@hook const SORTS_ONE_TILE: bool;
@if(SORTS_ONE_TILE) import package::sort::one_tile::sort_one_tile;

// What fills the hooks of the workgroup's scan.
import package::engine::count::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
