// Loads a tile in the layout that ranking wants, and judges its items. Nothing is fetched early: that
// takes registers, and a selection measured slower with fewer workgroups.

import package::engine::rank::item_slot;
import package::engine::tiles::{ITEMS, Loaded, TILE, input_length, load_clamped};
import workgroup::Thread;

// Whether item `i` is selected.
@hook fn is_kept(loaded: Loaded, i: u32) -> bool;

struct Selected {
    loaded: array<Loaded, ITEMS>,
    // Bit k is set if item k is kept.
    kept: u32,
}

fn select_items(thread: Thread, first: u32, whole: bool) -> Selected {
    var selected: Selected;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        selected.loaded[k] = load_clamped(first + item_slot(thread, k), whole);
    }
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = first + item_slot(thread, k);
        if whole | (i < input_length()) {
            selected.kept |= select(0u, 1u << k, is_kept(selected.loaded[k], i));
        }
    }
    return selected;
}

fn select_tile(thread: Thread, first: u32) -> Selected {
    if first + TILE <= input_length() {
        return select_items(thread, first, true);
    }
    return select_items(thread, first, false);
}
