// Makes a long row short in one read. Its best k keys all lie in the k groups of neighbours whose own best
// keys are best, so only those groups need a second look (Gaihre and others, "Dr. Top-k", 2021). Nothing is
// sampled, so no order of the keys makes it slower.

import key::Type as Key;
import lanework::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import lanework::lib::wide::u64_min;
import linker::{grid_len, indices_start};
import package::segmented::cuts::row_width;
import package::sort::keys::write_key;
import package::sort::order::{ALL_BITS, Bits, bits_of, key_of, ordered, padded_key, unordered};
import package::sort::params::{call, index_of};
import package::sort::segments::extent_of;
import package::top_k::places::{NO_INDEX, indices, stride};
import workgroup::THREADS;

// The keys in a group.
@hook const GROUP: u32;
// The runs that a thread loads.
@hook const ROUNDS: u32;

const RUN = 4u;
const TILE = THREADS * ROUNDS * RUN;

// For each row, its best groups in the order that they lie in.
@group(0) @binding(8) var<storage> groups: array<u32>;

// In unsigned order.
var<workgroup> best_of_runs: array<Key, THREADS * ROUNDS>;

fn find_best_of_runs(rank: u32, first: u32, end: u32, whole: bool) {
    var own_keys: array<Key, ROUNDS * RUN>;
    /* @unroll */ for (var k = 0u; k < ROUNDS * RUN; k++) {
        own_keys[k] = padded_key(first + (k / RUN * THREADS + rank) * RUN + k % RUN, end, whole);
    }
    /* @unroll */ for (var round = 0u; round < ROUNDS; round++) {
        var best = ALL_BITS;
        /* @unroll */ for (var k = 0u; k < RUN; k++) {
            best = u64_min(best, ordered(own_keys[round * RUN + k]));
        }
        best_of_runs[round * THREADS + rank] = key_of(best);
    }
}

// A workgroup for each tile of each row.
@compute @workgroup_size(THREADS)
fn best_of_groups(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    if workgroup_index(group) >= grid_len() {
        return;
    }
    let tiles_a_row = (row_width() + TILE - 1u) / TILE;
    let row = workgroup_index(group) / tiles_a_row;
    let in_row = workgroup_index(group) % tiles_a_row * TILE;
    let extent = extent_of(row, row + 1u);
    if extent.x + in_row + TILE <= extent.y {
        find_best_of_runs(rank, extent.x + in_row, extent.y, true);
    } else {
        find_best_of_runs(rank, extent.x + in_row, extent.y, false);
    }
    workgroupBarrier();

    let groups_a_row = (row_width() + GROUP - 1u) / GROUP;
    if rank < TILE / GROUP && in_row / GROUP + rank < groups_a_row {
        var best = ALL_BITS;
        /* @unroll */ for (var run = 0u; run < GROUP / RUN; run++) {
            best = u64_min(best, bits_of(best_of_runs[rank * (GROUP / RUN) + run]));
        }
        write_key(row * groups_a_row + in_row / GROUP + rank, unordered(best));
    }
}

// Copies the keys of the best groups: the candidates. Of a row that is larger than a binding, the chunk
// that is bound begins at the call's `origin`.
@compute @workgroup_size(THREADS)
fn gather_groups(at: Invocation) {
    let candidate = thread_index(at);
    if candidate >= grid_len() {
        return;
    }
    let row = candidate / GROUP / stride();
    let group_begin = groups[candidate / GROUP] * GROUP - call().origin;
    if group_begin < row_width() {
        let extent = extent_of(row, row + 1u);
        write_key(candidate, padded_key(extent.x + group_begin + candidate % GROUP, extent.y, false));
    }
}

// Turns the indices of winners among their row's candidates into indices in the input.
@compute @workgroup_size(THREADS)
fn locate_winners(at: Invocation) {
    let place = thread_index(at);
    if place >= grid_len() || indices[indices_start() + place] == NO_INDEX {
        return;
    }
    let candidate = indices[indices_start() + place];
    let row = place / stride();
    let in_row = groups[row * stride() + candidate / GROUP] * GROUP + candidate % GROUP;
    let extent = extent_of(row, row + 1u);
    let is_real = in_row < extent.y - extent.x;
    indices[indices_start() + place] = select(NO_INDEX, index_of(extent.x + in_row, extent.x), is_real);
}
