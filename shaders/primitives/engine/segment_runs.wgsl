// The runs of a fold that starts afresh in each segment, and the scan of them.

import operator::{empty, join};
import package::engine::blocks::Tile;
import package::engine::items::{Items, load_items};
import package::engine::mapped::{Tallies, tallies_of};
import package::engine::resume::{IN_CHUNKS, chunk_origin, within_chunk};
import package::engine::segments::{Carry, carry_join};
import package::engine::stage::{stage_scan, write_scan};
import package::engine::tiles::{ITEMS, has_item};
import workgroup::Thread;

// What is read from memory to tell where a run's segments end.
@hook alias Evidence;
@hook fn load_evidence(first: u32) -> Evidence;
// The run's items that are the last of their segments.
@hook fn ends_of(evidence: Evidence, first: u32) -> u32;

struct Loaded {
    items: Items,
    evidence: Evidence,
}

struct Run {
    // The scan through each item, from the start of its segment or of the run.
    through: Tallies,
    ends: u32,
}

fn load_run(first: u32) -> Loaded {
    return Loaded(load_items(first), load_evidence(first));
}

fn run_of(loaded: Loaded, first: u32) -> Run {
    var run = Run(tallies_of(loaded.items, first, chunk_origin()), within_chunk(ends_of(loaded.evidence, first), first));
    /* @unroll */ for (var k = 0u; k < select(0u, ITEMS, IN_CHUNKS); k++) {
        if !has_item(within_chunk(0xffffffffu, first), k) {
            run.through[k] = empty();
        }
    }
    /* @unroll */ for (var k = 0u; k < ITEMS - 1u; k++) {
        if !has_item(run.ends, k) {
            run.through[k + 1u] = join(run.through[k], run.through[k + 1u]);
        }
    }
    return run;
}

fn carry_of(run: Run) -> Carry {
    var carry = Carry(countOneBits(run.ends), empty());
    if !has_item(run.ends, ITEMS - 1u) {
        carry.open = run.through[ITEMS - 1u];
    }
    return carry;
}

// The scan through each item from the start of its segment, given what lies before the run.
fn scan_of(run: Run, before: Carry) -> Tallies {
    var through = run.through;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if (run.ends & ((1u << k) - 1u)) == 0u {
            through[k] = join(before.open, through[k]);
        }
    }
    return through;
}

// Writes that scan, for the items from `least` to `end`.
fn emit_scan(thread: Thread, first: u32, tile: Tile, before: Carry, least: u32, end: u32, inclusive: bool) -> Carry {
    // An exclusive scan gives an item what comes after the one before, and after an end that is nothing.
    let restarts = select(tile.run.ends, 0u, inclusive);
    var after = scan_of(tile.run, carry_join(before, tile.runs.before));
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if has_item(restarts, k) {
            after[k] = empty();
        }
    }
    stage_scan(thread, before.open, after);
    write_scan(thread, first, least, end, inclusive);
    return carry_join(before, tile.runs.total);
}
