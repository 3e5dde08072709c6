// Finds where each needle belongs among sorted keys. Two things shorten a search, and neither changes its answer:
//
// - Samples. Every `STRIDE`th key is first copied to where the cache can hold them all.
// - Corners. The first needle of each tile is found first. A needle between that and the next tile's is looked for only
//   between their answers, so sorted needles stay within a few lines of the cache.

import lanework::lib::grid::{Invocation, Workgroup, thread_index, workgroup_index};
import linker::{corners_len, items_len, needles_len, output_start, samples_len, search_params};
import package::merge_sort::compare::{comparable, precedes};
import package::search::bisect::{Needles, Places, Ranges, bisect};
import package::search::needle_segments::{NO_SEGMENT, keys_of_segment, segment_of_needle};
import package::sort::keys::read_key;
import package::sort::other_keys::read_other_key;
import staged::Type as Needle;
import workgroup::THREADS;

// The needles that a thread looks for at a time.
@hook const ITEMS: u32;
// The keys that a sample stands for. It is the last of them.
@hook const STRIDE: u32;

struct SearchParams {
    // 1 to pass keys that tie with the needle.
    is_upper: u32,
    // 1 to count from the start of the needle's segment.
    is_within_segment: u32,
}

const TILE = THREADS * ITEMS;

@group(0) @binding(0) var<storage, read_write> output: array<u32>;
// Each of these pairs is one buffer, which is empty if it would not pay.
@group(0) @binding(1) var<storage, read_write> new_samples: array<Needle>;
@group(0) @binding(5) var<storage> samples: array<Needle>;
@group(0) @binding(6) var<storage, read_write> new_corners: array<u32>;
@group(0) @binding(8) var<storage> corners: array<u32>;

fn needle_at(i: u32) -> Needle {
    return comparable(read_other_key(min(i, needles_len() - 1u)));
}

fn is_before(place: u32, needle: Needle, among_samples: bool) -> bool {
    var key: Needle;
    if among_samples {
        key = samples[place];
    } else {
        key = comparable(read_key(place));
    }
    let is_upper = search_params().is_upper != 0u;
    var pair = array(key, needle);
    if is_upper {
        pair = array(needle, key);
    }
    return precedes(pair[0], pair[1]) != is_upper;
}

fn find(needles: Needles, given: Ranges) -> Places {
    var ranges = given;
    if samples_len() != 0u {
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            ranges[k] /= STRIDE;
        }
        let found = bisect(needles, ranges, items_len() / STRIDE, true);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            let first = found[k] * STRIDE;
            ranges[k] = vec2(max(first, given[k].x), min(first + STRIDE - 1u, given[k].y));
        }
    }
    return bisect(needles, ranges, items_len(), false);
}

@compute @workgroup_size(THREADS)
fn take_samples(at: Invocation) {
    if thread_index(at) < items_len() / STRIDE {
        new_samples[thread_index(at)] = comparable(read_key((thread_index(at) + 1u) * STRIDE - 1u));
    }
}

// A thread for every `ITEMS` corners. The last corner is that of the last needle.
@compute @workgroup_size(THREADS)
fn find_corners(at: Invocation) {
    let first = thread_index(at) * ITEMS;
    let tiles = (needles_len() + TILE - 1u) / TILE;
    if first > tiles || tiles == 0u {
        return;
    }
    var needles: Needles;
    var ranges: Ranges;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        needles[k] = needle_at(min(first + k, tiles) * TILE);
        ranges[k] = vec2(0u, items_len());
    }
    let found = find(needles, ranges);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if first + k <= tiles {
            new_corners[first + k] = found[k];
        }
    }
}

@compute @workgroup_size(THREADS)
fn search(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let tile = workgroup_index(group);
    let first = tile * TILE + rank;
    if first >= needles_len() {
        return;
    }
    var needles: Needles;
    var ranges: Ranges;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        needles[k] = needle_at(first + k * THREADS);
        ranges[k] = vec2(0u, items_len());
    }
    if corners_len() != 0u {
        let ends = array(needle_at(tile * TILE), needle_at((tile + 1u) * TILE));
        let between = vec2(corners[tile], max(corners[tile], corners[tile + 1u]));
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            ranges[k] = select(between, ranges[k], precedes(needles[k], ends[0]) | precedes(ends[1], needles[k]));
        }
    }
    let found = find(needles, ranges);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if first + k * THREADS < needles_len() {
            output[output_start() + first + k * THREADS] = found[k];
        }
    }
}

@compute @workgroup_size(THREADS)
fn search_segments(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let first = workgroup_index(group) * TILE + rank;
    if first >= needles_len() {
        return;
    }
    var needles: Needles;
    var ranges: Ranges;
    var segments: Places;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        needles[k] = needle_at(first + k * THREADS);
        segments[k] = segment_of_needle(first + k * THREADS);
        ranges[k] = keys_of_segment(segments[k]);
    }
    let found = find(needles, ranges);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if segments[k] != NO_SEGMENT {
            let origin = select(0u, ranges[k].x, search_params().is_within_segment != 0u);
            output[output_start() + first + k * THREADS] = found[k] - origin;
        }
    }
}
