// Counts into workgroup memory where the bins fit, a window of them at a time if need be, and into
// `counts` where there are too many.

import item::{Raw as RawItem, Type as Item};
import key::{Type as Key, pack, unpack};
import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{counts_len, counts_start, grid_len, histogram_params};
import package::engine::{filter::is_kept, input::{caller_index, item_of, read_input}};
import package::histogram::bins::{Bins, Keys, NO_BIN, bins_of};
import package::histogram::hot_bins::{OWN_SLOTS, add_to_bin, claim_slot, clear_slots, counts, flush_slots};
import workgroup::THREADS;

// The items in a quad, or 0 if there are no quads.
@hook const PER_QUAD: u32;
@if(PER_QUAD != 0u) import package::engine::quads::{Quad, item_of_quad, quad_count, read_quad};
// The items that a thread holds at a time.
@hook const ITEMS: u32;
// The bins in a window of `count_locally`.
@hook const LOCAL_BINS: u32;
// False where the device merges the increments of workgroup memory itself, and faster.
@hook const MERGES_RUNS: bool;
// Whether the user has a `map`.
@hook const HAS_MAP: bool;
// It may run more than once for an item.
@if(HAS_MAP) @hook fn map(item: Item, index: u32) -> Key;
@if(HAS_MAP) import user::map;
// Whether any items are left out.
@hook const HAS_FILTER: bool;

struct HistogramParams {
    // The counters of each bin in workgroup memory, so that neighbouring threads do not collide.
    copies: u32,
    // This many neighbouring workgroups read the same items, each for its own window of the bins.
    windows: u32,
    // 1 if a single workgroup sees the whole input, and so need not add to cleared counts.
    overwrites: u32,
}

const TILE = THREADS * ITEMS;

var<workgroup> local_counts: array<atomic<u32>, LOCAL_BINS>;

// A thread adds a stretch of equal bins at once, so that equal keys do not queue on one word.
struct Stretch {
    bin: u32,
    len: u32,
}

@if(!HAS_MAP) fn map(item: Item, index: u32) -> Key {
    return item;
}

fn bin_count() -> u32 {
    return counts_len();
}

struct Run {
    keys: Keys,
    // A bit for each that is not counted.
    left_out: u32,
}

// Packing cuts a narrow key to its own bits.
fn key_of(raw: RawItem, i: u32) -> Key {
    return unpack(pack(map(item_of(raw, caller_index(i)), caller_index(i))));
}

fn is_left_out(raw: RawItem, i: u32) -> bool {
    return !is_kept(item_of(raw, caller_index(i)), caller_index(i));
}

// Past the end of the input, this repeats its last key.
fn run_of_items(first: u32) -> Run {
    var items: array<RawItem, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        items[k] = read_input(min(first + k * THREADS, grid_len() - 1u));
    }
    // Keeps the loads together; see engine/blocks.wgsl.
    workgroupBarrier();
    var run = Run();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = min(first + k * THREADS, grid_len() - 1u);
        run.keys[k] = key_of(items[k], i);
        run.left_out |= u32(is_left_out(items[k], i)) << k;
    }
    return run;
}

@if(PER_QUAD == 0u) fn run_of_tile(tile: u32, rank: u32) -> Run {
    return run_of_items(tile + rank);
}

// Quads are bound only if the input starts on one.
@if(PER_QUAD != 0u) fn run_of_tile(tile: u32, rank: u32) -> Run {
    if tile + TILE > grid_len() || quad_count() == 0u {
        return run_of_items(tile + rank);
    }
    var loaded: array<Quad, ITEMS / PER_QUAD>;
    /* @unroll */ for (var n = 0u; n < ITEMS / PER_QUAD; n++) {
        loaded[n] = read_quad(tile / PER_QUAD + rank + n * THREADS);
    }
    var run = Run();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = tile + (rank + k / PER_QUAD * THREADS) * PER_QUAD + k % PER_QUAD;
        let raw = item_of_quad(loaded[k / PER_QUAD], k % PER_QUAD);
        run.keys[k] = key_of(raw, i);
        run.left_out |= u32(is_left_out(raw, i)) << k;
    }
    return run;
}

// The thread's part of a tile. Every thread must call it.
fn bins_of_tile(tile: u32, rank: u32) -> Bins {
    let run = run_of_tile(tile, rank);
    var bins = bins_of(run.keys);
    if HAS_FILTER {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            bins[k] = select(bins[k], NO_BIN, (run.left_out & (1u << k)) != 0u);
        }
    }
    if tile + TILE > grid_len() {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            bins[k] = select(NO_BIN, bins[k], tile + rank + k * THREADS < grid_len());
        }
    }
    return bins;
}

// Takes in `bin`, and returns the stretch that this ends, or one of no bin.
fn extend(stretch: ptr<function, Stretch>, bin: u32) -> Stretch {
    let goes_on = bin == (*stretch).bin;
    let ended = Stretch(select((*stretch).bin, NO_BIN, goes_on), (*stretch).len);
    *stretch = Stretch(bin, select(0u, (*stretch).len, goes_on) + 1u);
    return ended;
}

fn workgroup_count(group: Workgroup) -> u32 {
    return group.count.x * group.count.y * group.count.z;
}

@compute @workgroup_size(THREADS)
fn count_globally(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    clear_slots(rank);
    var stretch = Stretch(NO_BIN, 0u);
    for (var tile = workgroup_index(group) * TILE; tile < grid_len(); tile += workgroup_count(group) * TILE) {
        let bins = bins_of_tile(tile, rank);
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < min(OWN_SLOTS, ITEMS); k++) {
            claim_slot(bins[k]);
        }
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            let ended = extend(&stretch, bins[k]);
            add_to_bin(ended.bin, ended.len);
        }
        if tile + workgroup_count(group) * TILE >= grid_len() {
            add_to_bin(stretch.bin, stretch.len);
        }
        workgroupBarrier();
        flush_slots(rank);
    }
}

// The bins that a workgroup counts, and which of each one's counters a thread adds to.
struct Window {
    first: u32,
    len: u32,
    copies: u32,
    own_copy: u32,
}

fn add_locally(window: Window, stretch: Stretch) {
    let bin = stretch.bin - window.first;
    if bin < window.len {
        atomicAdd(&local_counts[bin * window.copies + window.own_copy], stretch.len);
    }
}

@compute @workgroup_size(THREADS)
fn count_locally(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let windows = histogram_params().windows;
    let teams = workgroup_count(group) / windows;
    let team = workgroup_index(group) / windows;
    if team >= teams {
        return;
    }
    let first_bin = workgroup_index(group) % windows * LOCAL_BINS;
    let copies = histogram_params().copies;
    let window = Window(first_bin, min(counts_len() - first_bin, LOCAL_BINS), copies, rank % copies);
    for (var counter = rank; counter < window.len * copies; counter += THREADS) {
        atomicStore(&local_counts[counter], 0u);
    }
    workgroupBarrier();

    var stretch = Stretch(NO_BIN, 0u);
    for (var tile = team * TILE; tile < grid_len(); tile += teams * TILE) {
        let bins = bins_of_tile(tile, rank);
        if MERGES_RUNS {
            /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
                add_locally(window, extend(&stretch, bins[k]));
            }
        } else if window.len < LOCAL_BINS {
            // Keys of no bin go to one after the last, which spares each key a branch.
            /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
                atomicAdd(&local_counts[min(bins[k] - window.first, window.len) * copies + window.own_copy], 1u);
            }
        } else {
            /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
                add_locally(window, Stretch(bins[k], 1u));
            }
        }
    }
    add_locally(window, stretch);
    workgroupBarrier();

    for (var bin = rank; bin < window.len; bin += THREADS) {
        var sum = 0u;
        for (var copy = 0u; copy < copies; copy++) {
            sum += atomicLoad(&local_counts[bin * copies + copy]);
        }
        if histogram_params().overwrites != 0u {
            atomicStore(&counts[counts_start() + window.first + bin], sum);
        } else if sum != 0u {
            atomicAdd(&counts[counts_start() + window.first + bin], sum);
        }
    }
}
