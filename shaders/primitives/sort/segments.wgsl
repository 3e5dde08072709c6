// Deals segments to workgroups. Short ones go in batches, each of which fits a tile. A long one is cut into
// blocks. Rows are dealt by arithmetic, and offsets by the lists that plan_segments.wgsl makes.

import linker::{parts_start, segment_params};
import package::segmented::cuts::{item_count, offset_at, row_count, row_width};

struct SegmentParams {
    // The longest segment that is short.
    tile: u32,
    // The keys in a block.
    block: u32,
    // 1 if the input is one row, which counts even when a GPU length cuts it short.
    is_whole: u32,
}

// Either batches, as their first segment and the one after their last; or blocks, as their segment and
// their place in it.
@group(0) @binding(6) var<storage> parts: array<vec2<u32>>;

const NO_SEGMENT = 0xffffffffu;

fn dealing() -> SegmentParams {
    return segment_params();
}

fn has_offsets() -> bool {
    return row_width() == 0u;
}

// Where segment `n` begins. FXC lets no barrier depend on a function that returns early.
fn cut(n: u32) -> u32 {
    var begin: u32;
    if has_offsets() {
        begin = offset_at(n);
    } else {
        begin = min(n * row_width(), select(row_count() * row_width(), item_count(), dealing().is_whole != 0u));
    }
    return begin;
}

// Where some segments begin and end. Offsets that are not sorted never make that run backwards.
fn extent_of(first: u32, end: u32) -> vec2<u32> {
    let begin = cut(first);
    return vec2(begin, max(cut(end), begin));
}

// The last of the segments `among.x..among.y` to begin at or before `item`.
fn segment_at(item: u32, among: vec2<u32>) -> u32 {
    if !has_offsets() {
        return item / row_width();
    }
    var found = among.x;
    var end = among.y;
    // A caller who walks from one segment to the next usually wants the first.
    var probe = found + 1u;
    while probe < end {
        if offset_at(probe) <= item {
            found = probe;
        } else {
            end = probe;
        }
        probe = found + (end - found + 1u) / 2u;
    }
    return found;
}

// The segments of a batch.
fn batch_at(slot: u32) -> vec2<u32> {
    var segments: vec2<u32>;
    if has_offsets() {
        segments = parts[parts_start() + slot];
    } else {
        segments = vec2(slot, slot + 1u) * (dealing().tile / row_width());
    }
    return segments;
}

struct Block {
    // Where its own keys begin and end, and where its segment's do.
    keys: vec2<u32>,
    segment: vec2<u32>,
    // The slots of its segment's blocks.
    slots: vec2<u32>,
    // Which segment that is.
    owner: u32,
}

fn blocks_in(keys: u32) -> u32 {
    return keys / dealing().block + min(keys % dealing().block, 1u);
}

fn block_at(slot: u32) -> Block {
    var part: vec2<u32>;
    if has_offsets() {
        part = parts[parts_start() + slot];
    } else {
        part = vec2(slot / blocks_in(row_width()), slot % blocks_in(row_width()));
    }
    var segment = vec2(0u);
    if part.x != NO_SEGMENT {
        segment = extent_of(part.x, part.x + 1u);
    }
    let keys = min(segment.x + vec2(part.y, part.y + 1u) * dealing().block, vec2(segment.y));
    return Block(keys, segment, slot - part.y + vec2(0u, blocks_in(segment.y - segment.x)), part.x);
}
