// Reduces into bins by any operator. Each bin has a thread that owns it. In a round, every thread leaves one tally in
// workgroup memory and marks it for its owner, who joins what is marked, in order. So the result is repeatable.

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{grid_len, spans_len};
import operator::{TALLY_WORDS, Tally, empty, join, tally_from_words, tally_to_words};
import package::engine::output::write_output;
import package::into_bins::runs::{TILE, bin_count, load_run, window};
import workgroup::THREADS;

// The items that a thread holds at a time.
@hook const ITEMS: u32;

const MARK_WORDS = (THREADS + 31u) / 32u;

// For each bin, the total of all earlier chunks, and then that of each span of this one.
@group(0) @binding(6) var<storage, read_write> totals: array<u32>;

var<workgroup> staged: array<Tally, THREADS>;
// For each owner, a bit for each thread.
var<workgroup> marks: array<atomic<u32>, MARK_WORDS * THREADS>;

fn load_total(bin: u32, at: u32) -> Tally {
    var words: array<u32, TALLY_WORDS>;
    /* @unroll */ for (var k = 0u; k < TALLY_WORDS; k++) {
        words[k] = totals[(at * bin_count() + bin) * TALLY_WORDS + k];
    }
    return tally_from_words(words);
}

fn store_total(bin: u32, at: u32, total: Tally) {
    let words = tally_to_words(total);
    /* @unroll */ for (var k = 0u; k < TALLY_WORDS; k++) {
        totals[(at * bin_count() + bin) * TALLY_WORDS + k] = words[k];
    }
}

fn joined_in_order(first: u32, count: u32) -> Tally {
    var total = empty();
    for (var at = first; at < first + count; at++) {
        total = join(total, staged[at]);
    }
    return total;
}

// A workgroup for each span. With several `copies`, a bin has so many owners, each for its share of the threads.
@compute @workgroup_size(THREADS)
fn total_spans(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let copies = window().copies;
    let share = THREADS / copies;
    let first_word = rank % copies * share / 32u;
    let end_word = first_word + (share + 31u) / 32u;
    for (var word = 0u; word < MARK_WORDS; word++) {
        atomicStore(&marks[word * THREADS + rank], 0u);
    }
    let span = workgroup_index(group);
    let each = ((grid_len() + TILE - 1u) / TILE + spans_len() - 1u) / spans_len() * TILE;
    let end = select(0u, min((span + 1u) * each, grid_len()), span < spans_len());
    var total = empty();
    for (var tile = span * each; tile < end; tile += TILE) {
        let run = load_run(tile + rank);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            staged[rank] = run.tallies[k];
            if run.places[k] < window().len {
                atomicOr(&marks[rank / 32u * THREADS + run.places[k] * copies + rank / share], 1u << (rank % 32u));
            }
            workgroupBarrier();
            for (var word = first_word; word < end_word; word++) {
                for (var own = atomicExchange(&marks[word * THREADS + rank], 0u); own != 0u; own &= own - 1u) {
                    total = join(total, staged[32u * word + firstTrailingBit(own)]);
                }
            }
            workgroupBarrier();
        }
    }
    staged[rank] = total;
    workgroupBarrier();
    if (rank < window().len) & (span < spans_len()) {
        store_total(window().first + rank, 1u + span, joined_in_order(rank * copies, copies));
    }
}

// A workgroup for each bin.
@compute @workgroup_size(THREADS)
fn join_spans(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let stride = group.count.x * group.count.y * group.count.z;
    let each = (spans_len() + THREADS - 1u) / THREADS;
    for (var bin = workgroup_index(group); bin < bin_count(); bin += stride) {
        var own = empty();
        // The first thread begins with what earlier chunks left.
        let first = 1u + rank * each - select(0u, window().resumes, rank == 0u);
        for (var at = first; at <= min((rank + 1u) * each, spans_len()); at++) {
            own = join(own, load_total(bin, at));
        }
        workgroupBarrier();
        staged[rank] = own;
        workgroupBarrier();
        if rank == 0u {
            let total = joined_in_order(0u, (spans_len() + each - 1u) / each);
            store_total(bin, 0u, total);
            write_output(bin, total);
        }
    }
}
