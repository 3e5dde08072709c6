// Counts into workgroup memory where the bins fit, and straight into `counts` where they do not.
// A thread adds a run of equal bins at once, so that equal keys do not queue on one word.

import item::{Raw as RawItem, Type as Item, unpack};
import key::Type as Key;
import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{counts_len, counts_start, grid_len, histogram_params};
import package::engine::input::{caller_index, read_input};
import package::histogram::bins::{NO_BIN, bin_of, counts};
import workgroup::THREADS;

// The items that a thread holds at a time.
@hook const ITEMS: u32;
// The most bins that `count_locally` takes.
@hook const LOCAL_BINS: u32;
// False where the device merges the increments of workgroup memory itself, and faster.
@hook const MERGES_RUNS: bool;
// Whether the user has a `map`.
@hook const HAS_MAP: bool;
// It may run more than once for an item.
@if(HAS_MAP) @hook fn map(item: Item, index: u32) -> Key;
@if(HAS_MAP) import user::map;

struct HistogramParams {
    // Each bin has 2^n counters in workgroup memory, so that neighbouring threads do not collide.
    copies_log2: u32,
    // 1 if a single workgroup sees the whole input, and so need not add to cleared counts.
    overwrites: u32,
}

const TILE = THREADS * ITEMS;

var<workgroup> local_counts: array<atomic<u32>, LOCAL_BINS>;

struct Run {
    bin: u32,
    len: u32,
}

@if(!HAS_MAP) fn map(item: Item, index: u32) -> Key {
    return item;
}

fn add_run(run: Run, rank: u32, is_local: bool) {
    let shift = histogram_params().copies_log2;
    if run.bin < counts_len() {
        if is_local {
            atomicAdd(&local_counts[(run.bin << shift) + (rank & ((1u << shift) - 1u))], run.len);
        } else {
            atomicAdd(&counts[counts_start() + run.bin], run.len);
        }
    }
}

fn count_tile(run: ptr<function, Run>, first: u32, rank: u32, is_local: bool, whole: bool) {
    var loaded: array<RawItem, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = first + rank + k * THREADS;
        loaded[k] = read_input(select(min(i, grid_len() - 1u), i, whole));
    }
    // Keeps the loads together; see engine/tiles.wgsl.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = first + rank + k * THREADS;
        if whole | (i < grid_len()) {
            let bin = bin_of(map(unpack(loaded[k]), caller_index(i)));
            if is_local & !MERGES_RUNS {
                add_run(Run(bin, 1u), rank, true);
            } else if bin == (*run).bin {
                (*run).len++;
            } else {
                add_run(*run, rank, is_local);
                *run = Run(bin, 1u);
            }
        }
    }
}

fn count_tiles(group: Workgroup, rank: u32, is_local: bool) {
    let stride = group.count.x * group.count.y * group.count.z * TILE;
    var run = Run(NO_BIN, 0u);
    var first = workgroup_index(group) * TILE;
    for (; first + TILE <= grid_len(); first += stride) {
        count_tile(&run, first, rank, is_local, true);
    }
    if first < grid_len() {
        count_tile(&run, first, rank, is_local, false);
    }
    add_run(run, rank, is_local);
}

@compute @workgroup_size(THREADS)
fn count_globally(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    count_tiles(group, rank, false);
}

@compute @workgroup_size(THREADS)
fn count_locally(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let copies = 1u << histogram_params().copies_log2;
    for (var counter = rank; counter < counts_len() * copies; counter += THREADS) {
        atomicStore(&local_counts[counter], 0u);
    }
    workgroupBarrier();
    count_tiles(group, rank, true);
    workgroupBarrier();

    for (var bin = rank; bin < counts_len(); bin += THREADS) {
        var sum = 0u;
        for (var copy = 0u; copy < copies; copy++) {
            // Threads start at different copies to spread their reads over the memory banks.
            sum += atomicLoad(&local_counts[bin * copies + ((copy + rank) & (copies - 1u))]);
        }
        if histogram_params().overwrites != 0u {
            atomicStore(&counts[counts_start() + bin], sum);
        } else if sum != 0u {
            atomicAdd(&counts[counts_start() + bin], sum);
        }
    }
}
