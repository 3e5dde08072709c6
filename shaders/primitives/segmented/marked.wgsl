// What the segmented primitives take in: the items with a marker at each offset, as laid out by
// mark_segments.wgsl. Each marker is a head, so segment s has passed s + 1 heads.

import item::Raw as RawItem;
import linker::grid_len;
import operator::empty;
import package::engine::{mapped::tally_of_item, segments::Carry};

// Item `i`, from wherever the primitive has it.
@hook fn read_input(i: u32) -> RawItem;

@group(0) @binding(2) var<storage> directory: array<vec2<u32>>;

struct Loaded {
    raw: RawItem,
    index: u32,
    is_marker: bool,
}

fn item_count() -> u32 {
    return directory[0].x;
}

// Items before the first offset, or from the last one on, belong to no segment.
fn is_in_segment(heads: u32) -> bool {
    return (heads > 0u) & (heads < directory[0].y);
}

fn input_length() -> u32 {
    return grid_len();
}

fn load(position: u32) -> Loaded {
    let entry = directory[position / 32u + 1u];
    let bit = 1u << (position % 32u);
    let index = position - entry.y - countOneBits(entry.x & (bit - 1u));
    return Loaded(read_input(min(index, max(item_count(), 1u) - 1u)), index, (entry.x & bit) != 0u);
}

fn carry_of(loaded: Loaded, position: u32) -> Carry {
    var carry = Carry(u32(loaded.is_marker), empty());
    // Offsets that are not sorted can put an index out of range.
    if !loaded.is_marker & (loaded.index < item_count()) {
        carry.value = tally_of_item(loaded.raw, loaded.index);
    }
    return carry;
}

fn finish(total: Carry) {}
