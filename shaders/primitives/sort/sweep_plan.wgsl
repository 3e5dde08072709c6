// What comes before a sweep's passes: the total of every digit in every position of the keys, and from
// those, the positions that are worth a pass.

import lanework::lib::grid::{Workgroup, workgroup_index};
import lanework::workgroup::scan::scan as workgroup_scan;
import linker::{grid_len, sweep_params};
import package::sort::digits::{DIGITS, DIGIT_BITS, digit_at};
import package::sort::keys::KEY_BITS;
import package::sort::order::ordered;
import package::sort::params::call;
import package::sort::tile::{ITEMS, TILE, load_keys, stripe_of};
import workgroup::{THREADS, Thread, thread_rank};

// The most workgroups that count.
@hook const COUNTERS: u32;

struct SweepParams {
    // How many positions the call's bits have. The host records a pass for each.
    positions: u32,
    // Which of those passes this is.
    turn: u32,
}

const MOST_POSITIONS = (KEY_BITS + DIGIT_BITS - 1u) / DIGIT_BITS;
const NO_PASS = 0xffffffffu;

// Rows of a word for each digit, which start as zeros. First one for each position: the totals, which
// become where each digit begins. Then one for each tile; see look_back.wgsl.
@group(0) @binding(5) var<storage, read_write> rows: array<atomic<u32>>;
// A bit for each position that gets a pass. Passes read it as a uniform, so that no key's load waits for it.
@group(0) @binding(6) var<storage, read_write> new_plan: vec4<u32>;
@group(0) @binding(7) var<uniform> plan: vec4<u32>;

var<workgroup> totals: array<atomic<u32>, MOST_POSITIONS * DIGITS>;
// A bit for each position in which every key has the same digit.
var<workgroup> agreed: atomic<u32>;

fn first_bit_of(position: u32) -> u32 {
    return call().first_bit + position * DIGIT_BITS;
}

fn digit_start(position: u32, digit: u32) -> u32 {
    return atomicLoad(&rows[position * DIGITS + digit]);
}

fn turn() -> u32 {
    return sweep_params().turn;
}

fn position_of_pass() -> u32 {
    var positions = plan.x;
    for (var earlier = 0u; earlier < turn(); earlier++) {
        positions &= positions - 1u;
    }
    return firstTrailingBit(positions);
}

fn total_tile(first: u32, whole: bool) {
    let own_keys = load_keys(stripe_of(first, THREADS, grid_len()), whole);
    // Keeps the loads together; see engine/blocks.wgsl.
    workgroupBarrier();
    for (var position = 0u; position < sweep_params().positions; position++) {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            if whole | (first + k * THREADS < grid_len()) {
                atomicAdd(&totals[position * DIGITS + digit_at(ordered(own_keys[k]), first_bit_of(position))], 1u);
            }
        }
    }
}

@compute @workgroup_size(THREADS)
fn total_digits(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let tiles = (grid_len() + TILE - 1u) / TILE;
    if workgroup_index(group) >= min(tiles, COUNTERS) {
        return;
    }
    for (var at = rank; at < MOST_POSITIONS * DIGITS; at += THREADS) {
        atomicStore(&totals[at], 0u);
    }
    for (var done = workgroup_index(group); done < tiles; done += COUNTERS) {
        // Backwards, which leaves the start of the keys in the cache for the first pass.
        let first = (tiles - 1u - done) * TILE;
        if first + TILE <= grid_len() {
            total_tile(first + rank, true);
        } else {
            total_tile(first + rank, false);
        }
    }
    workgroupBarrier();
    for (var at = rank; at < sweep_params().positions * DIGITS; at += THREADS) {
        atomicAdd(&rows[at], atomicLoad(&totals[at]));
    }
}

// One workgroup.
@compute @workgroup_size(THREADS)
fn plan_passes(thread: Thread) {
    let digit = thread_rank(thread);
    let positions = sweep_params().positions;
    if digit == 0u {
        atomicStore(&agreed, 0u);
    }
    for (var position = 0u; position < positions; position++) {
        var total = 0u;
        if digit < DIGITS {
            total = digit_start(position, digit);
        }
        let before = workgroup_scan(thread, total).before;
        if digit < DIGITS {
            atomicStore(&rows[position * DIGITS + digit], before);
            if total == grid_len() {
                atomicOr(&agreed, 1u << position);
            }
        }
    }
    workgroupBarrier();
    if digit == 0u {
        // Passes alternate between two buffers, so they are left out in pairs, and never the first.
        var left_out = atomicLoad(&agreed);
        let most = min(countOneBits(left_out), positions - 1u) / 2u * 2u;
        while countOneBits(left_out) > most {
            left_out &= left_out - 1u;
        }
        new_plan.x = ((1u << positions) - 1u) & ~left_out;
    }
}
