// A thread's items, each as its tally and its place among the bins that this dispatch takes.

import item::{Raw as RawItem, Type as Item};
import key::{Type as Key, pack, unpack};
import linker::{grid_len, window_params};
import operator::Tally;
import package::engine::{filter::is_kept, input::{caller_index, item_of, read_input}, operand::tally_of_kept};
import package::histogram::bins::{Bins, Keys, NO_BIN, bins_of};
import workgroup::THREADS;

// The items that a thread holds at a time.
@hook const ITEMS: u32;
// Whether the user maps items to their keys, in the module `keyed::user`. If not, the module `keys` is a column of them.
@hook const MAPS_KEYS: bool;
@if(MAPS_KEYS) @hook fn map(item: Item, index: u32) -> Key;
@if(MAPS_KEYS) import keyed::user::map;

struct WindowParams {
    // The bins of the whole output.
    bins: u32,
    first: u32,
    len: u32,
    // How many totals a workgroup keeps of each, so that its threads are not all at a few. A power of two.
    copies: u32,
    // 1 if earlier items have left totals.
    resumes: u32,
}

const TILE = THREADS * ITEMS;

fn window() -> WindowParams {
    return window_params();
}

fn bin_count() -> u32 {
    return window().bins;
}

struct Run {
    // Any from `window().len` up is no place.
    places: Bins,
    tallies: array<Tally, ITEMS>,
}

// Packing cuts a narrow key to its own bits.
@if(MAPS_KEYS) fn key_of(item: Item, index: u32) -> Key { return unpack(pack(map(item, index))); }
@if(!MAPS_KEYS) fn key_of(item: Item, index: u32) -> Key { return keys::read(index); }

// Item k is `first + k * THREADS`. Every thread must call it.
fn load_run(first: u32) -> Run {
    var items: array<Item, ITEMS>;
    var own_keys: Keys;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = min(first + k * THREADS, grid_len() - 1u);
        items[k] = item_of(read_input(i), caller_index(i));
        own_keys[k] = key_of(items[k], caller_index(i));
    }
    // Keeps the loads together; see engine/blocks.wgsl.
    workgroupBarrier();
    var run: Run;
    run.places = bins_of(own_keys);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let index = caller_index(min(first + k * THREADS, grid_len() - 1u));
        let is_taken = (first + k * THREADS < grid_len()) & is_kept(items[k], index);
        run.places[k] = select(NO_BIN, run.places[k] - window().first, is_taken);
        run.tallies[k] = tally_of_kept(items[k], index, index);
    }
    return run;
}
