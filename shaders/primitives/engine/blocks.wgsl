// The engine behind every primitive that carries something along its input. A block is first held,
// which needs nothing from any other, and emitted once the carry before it is known.

import lanework::workgroup::carry::{Carry, carry_join, carry_none};
import package::engine::collective::{Scanned, workgroup_reduce, workgroup_scan};
import package::engine::tiles::{BLOCK, ROUNDS, TILE, input_length, run_start};
import workgroup::Thread;

// All that is read from memory for a run.
@hook alias Loaded;
// It must do nothing but read. It is apart from `run_of` so that a barrier can stand between them.
// Without one, drivers sink each load into the first branch that uses it, and loads no longer overlap.
@hook fn load_run(first: u32) -> Loaded;
// What a thread keeps of a run until it is emitted.
@hook alias Run;
@hook fn run_of(loaded: Loaded, first: u32) -> Run;
// What the run adds to the carry.
@hook fn carry_of(run: Run) -> Carry;
// Writes the results of the tile that begins at item `first`, and returns the carry after it.
@hook fn emit_tile(thread: Thread, first: u32, tile: Tile, before: Carry) -> Carry;
// Whether carries commute.
@hook const IN_ANY_ORDER: bool;

// A thread's part of a tile.
struct Tile {
    run: Run,
    // The carries of the tile's runs.
    runs: Scanned,
}

alias Block = array<Tile, ROUNDS>;

fn hold_tile(thread: Thread, run: Run) -> Tile {
    return Tile(run, workgroup_scan(thread, carry_of(run)));
}

// The input must not be empty.
fn runs_of_block(thread: Thread, first: u32) -> array<Run, ROUNDS> {
    var loaded: array<Loaded, ROUNDS>;
    /* @unroll */ for (var n = 0u; n < ROUNDS; n++) {
        loaded[n] = load_run(run_start(thread, first + n * TILE));
    }
    workgroupBarrier();
    var runs: array<Run, ROUNDS>;
    /* @unroll */ for (var n = 0u; n < ROUNDS; n++) {
        runs[n] = run_of(loaded[n], run_start(thread, first + n * TILE));
    }
    return runs;
}

fn hold_block(thread: Thread, first: u32) -> Block {
    let runs = runs_of_block(thread, first);
    var block: Block;
    /* @unroll */ for (var n = 0u; n < ROUNDS; n++) {
        block[n] = hold_tile(thread, runs[n]);
    }
    return block;
}

fn total_of_block(block: Block) -> Carry {
    var total = block[0].runs.total;
    /* @unroll */ for (var n = 0u; n < ROUNDS - 1u; n++) {
        total = carry_join(total, block[n + 1u].runs.total);
    }
    return total;
}

fn emit_block(thread: Thread, first: u32, block: Block, before: Carry) -> Carry {
    var carry = before;
    /* @unroll */ for (var n = 0u; n < ROUNDS; n++) {
        if n == 0u || first + n * TILE < input_length() {
            carry = emit_tile(thread, first + n * TILE, block[n], carry);
        }
    }
    return carry;
}

@if(!IN_ANY_ORDER) fn total_of_blocks(thread: Thread, first: u32, end: u32) -> Carry {
    var total = carry_none();
    for (var block = first; block < end; block += BLOCK) {
        total = carry_join(total, total_of_block(hold_block(thread, block)));
    }
    return total;
}

@if(IN_ANY_ORDER) fn total_of_blocks(thread: Thread, first: u32, end: u32) -> Carry {
    var share = carry_none();
    for (var block = first; block < end; block += BLOCK) {
        let runs = runs_of_block(thread, block);
        /* @unroll */ for (var n = 0u; n < ROUNDS; n++) {
            share = carry_join(share, carry_of(runs[n]));
        }
    }
    return workgroup_reduce(thread, share);
}
