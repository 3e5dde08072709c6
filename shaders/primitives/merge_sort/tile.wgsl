// Sorts one tile, stably: each thread sorts its run, and then runs are merged in pairs.
//
// A tile may hold many segments. Only the one that lies across the middle of a pair is out of order, so
// only that is merged (Baxter, moderngpu's segmented sort, 2013).

import package::merge_sort::compare::precedes;
import package::merge_sort::stage::{
    ITEMS, KEEPS_SOURCES, Run, TILE, Tile, load_tile, merge_run, stage, stage_keys, stage_result, stage_sources,
    staged_key,
};
import workgroup::THREADS;

// Whether the grid is over batches of short segments, and not over the keys.
@hook const IS_SEGMENTED: bool;
@if(IS_SEGMENTED) import package::sort::segments::{batch_at, cut, extent_of, segment_at};
@if(!IS_SEGMENTED) import linker::grid_len;

struct Batch {
    first: u32,
    len: u32,
    segments: vec2<u32>,
}

fn tile_of(batch: Batch) -> Tile {
    return Tile(batch.len, batch.len, batch.first, 0u);
}

@if(!IS_SEGMENTED) fn batch_of(slot: u32) -> Batch {
    let first = min(slot * TILE, grid_len());
    return Batch(first, min(grid_len() - first, TILE), vec2(0u));
}

@if(!IS_SEGMENTED) fn find_segments(rank: u32, batch: Batch) -> u32 { return 0u; }
@if(!IS_SEGMENTED) fn segment_of_run(rank: u32) -> vec2<u32> { return vec2(0u, TILE); }

// Where the segment of each run's first key begins and ends in the tile, in the low and the high half.
@if(IS_SEGMENTED) var<workgroup> run_segments: array<u32, THREADS>;

@if(IS_SEGMENTED) fn batch_of(slot: u32) -> Batch {
    let segments = batch_at(slot);
    let extent = extent_of(segments.x, segments.y);
    return Batch(extent.x, min(extent.y - extent.x, TILE), segments);
}

// Bit k is set if a segment begins at key k of the thread's run.
@if(IS_SEGMENTED) fn find_segments(rank: u32, batch: Batch) -> u32 {
    let first = batch.first + min(rank * ITEMS, batch.len - 1u);
    let end = min(first + ITEMS, batch.first + batch.len);
    var segment = segment_at(first, batch.segments);
    var next = clamp(cut(segment + 1u), first + 1u, batch.first + batch.len);
    run_segments[rank] = (clamp(cut(segment), batch.first, first) - batch.first) | ((next - batch.first) << 16u);
    var starts = 0u;
    while next < end {
        starts |= 1u << (next - first);
        segment = segment_at(next, vec2(segment + 1u, batch.segments.y));
        next = max(cut(segment + 1u), next + 1u);
    }
    return starts;
}

@if(IS_SEGMENTED) fn segment_of_run(rank: u32) -> vec2<u32> {
    return vec2(run_segments[rank] & 0xffffu, run_segments[rank] >> 16u);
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
            if (starts & (2u << k)) == 0u && precedes(run.keys[k + 1u], run.keys[k]) {
                let key = run.keys[k];
                run.keys[k] = run.keys[k + 1u];
                run.keys[k + 1u] = key;
                let source = run.sources[k];
                run.sources[k] = run.sources[k + 1u];
                run.sources[k + 1u] = source;
            }
        }
    }
    return run;
}

// Leaves the result on the stage. The batch must not be empty.
fn sort_batch(rank: u32, batch: Batch) {
    let starts = find_segments(rank, batch);
    load_tile(rank, tile_of(batch));
    let real_keys = min(max(batch.len, rank * ITEMS) - rank * ITEMS, ITEMS);
    var run = sorted_run(rank, starts | (0xffffffffu << real_keys));

    for (var threads = 1u; threads * ITEMS < batch.len; threads *= 2u) {
        let middle_rank = (rank & ~(2u * threads - 1u)) + threads;
        let middle = middle_rank * ITEMS;
        let segment = segment_of_run(middle_rank);
        let begin = max(middle - threads * ITEMS, segment.x);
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
