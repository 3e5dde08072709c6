// Sorts one tile, stably: each thread sorts its run, and then runs are merged in pairs.
//
// A tile may hold many segments. Only the one that lies across the middle of a pair is out of order, so
// only that is merged (Baxter, moderngpu's segmented sort, 2013).

import package::merge_sort::batch::{Batch, find_segments, tile_of};
import package::merge_sort::compare::precedes;
import package::merge_sort::stage::{
    IS_SEGMENTED, ITEMS, KEEPS_SOURCES, Run, TILE, either, load_tile, merge_run, stage, stage_keys, stage_result,
    stage_sources, staged_key,
};
import workgroup::THREADS;

// Whether a batch of short segments takes fewer levels. FXC lets no barrier depend on their lengths.
@hook const ENDS_EARLY: bool;

// Where the segment of each run's first key begins and ends in the tile, in the low and the high half.
@if(IS_SEGMENTED) var<workgroup> run_segments: array<u32, THREADS>;

@if(IS_SEGMENTED) fn share_segment(rank: u32, segment: vec2<u32>) {
    run_segments[rank] = segment.x | (segment.y << 16u);
    if ENDS_EARLY {
        atomicStore(&longest_so_far, ITEMS);
    }
}

@if(IS_SEGMENTED) fn segment_of_run(rank: u32) -> vec2<u32> {
    return vec2(run_segments[rank] & 0xffffu, run_segments[rank] >> 16u);
}

@if(!IS_SEGMENTED) fn share_segment(rank: u32, segment: vec2<u32>) {}
@if(!IS_SEGMENTED) fn segment_of_run(rank: u32) -> vec2<u32> { return vec2(0u, TILE); }

var<workgroup> longest_so_far: atomic<u32>;
var<workgroup> longest_of_all: u32;

// At least `ITEMS`. Any segment that long has the first key of some run.
fn longest_segment(rank: u32, own: vec2<u32>) -> u32 {
    var longest = TILE;
    if ENDS_EARLY {
        atomicMax(&longest_so_far, own.y - own.x);
        workgroupBarrier();
        if rank == 0u {
            longest_of_all = atomicLoad(&longest_so_far);
        }
        longest = workgroupUniformLoad(&longest_of_all);
    }
    return longest;
}

// By odd-even transposition, which is stable. No key passes one whose bit is set in `starts`.
fn sorted_run(rank: u32, starts: u32) -> Run {
    var run: Run;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        run.keys[k] = staged_key(rank * ITEMS + k);
        run.sources[k] = rank * ITEMS + k;
    }
    /* @unroll for speed */ for (var round = 0u; round < (ITEMS + 1u) / 2u; round++) {
        /* @unroll */ for (var step = 0u; step < ITEMS - 1u; step++) {
            // The even pairs, and then the odd.
            let k = 2u * (step % (ITEMS / 2u)) + step / (ITEMS / 2u);
            let swaps = ((starts & (2u << k)) == 0u) & precedes(run.keys[k + 1u], run.keys[k]);
            let key = run.keys[k];
            run.keys[k] = either(key, run.keys[k + 1u], swaps);
            run.keys[k + 1u] = either(run.keys[k + 1u], key, swaps);
            let source = run.sources[k];
            run.sources[k] = select(source, run.sources[k + 1u], swaps);
            run.sources[k + 1u] = select(run.sources[k + 1u], source, swaps);
        }
    }
    return run;
}

// Leaves the result on the stage. The batch must not be empty.
fn sort_batch(rank: u32, batch: Batch) {
    let segments = find_segments(rank, batch);
    share_segment(rank, segments.first);
    load_tile(rank, tile_of(batch), true);
    let longest = longest_segment(rank, segments.first);
    let real_keys = min(max(batch.len, rank * ITEMS) - rank * ITEMS, ITEMS);
    var run = sorted_run(rank, segments.starts | (0xffffffffu << real_keys));

    // Once the stretches are as long as any segment, none lies across two of their ends. So one more level,
    // shifted by a stretch, does the work of all the higher ones.
    for (var level = 1u; level * ITEMS < min(batch.len, 4u * longest); level *= 2u) {
        let is_shifted = level > 1u && level * ITEMS >= 2u * longest;
        let threads = select(level, level / 2u, is_shifted);
        let shift = select(0u, threads, is_shifted);
        let middle_rank = ((rank + shift) & ~(2u * threads - 1u)) + threads - shift;
        let middle = middle_rank * ITEMS;
        let segment = segment_of_run(min(middle_rank, THREADS - 1u));
        let begin = max(max(middle_rank, threads) * ITEMS - threads * ITEMS, segment.x);
        let end = min(min(middle + threads * ITEMS, batch.len), segment.y);
        let takes_part = (max(begin, rank * ITEMS) < min(end, (rank + 1u) * ITEMS)) & (begin < middle) & (middle < end);

        workgroupBarrier();
        if takes_part {
            stage_keys(rank, run);
        }
        workgroupBarrier();
        var merged = run;
        if takes_part {
            merged = merge_run(rank, run, begin, middle, end);
        }
        if KEEPS_SOURCES {
            workgroupBarrier();
            if takes_part {
                stage_sources(rank, run);
            }
            workgroupBarrier();
            if takes_part {
                /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
                    merged.sources[k] = stage[merged.sources[k]];
                }
            }
        }
        run = merged;
    }
    stage_result(rank, run);
}
