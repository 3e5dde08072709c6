// Loading a run.

import item::Raw as RawItem;
import package::engine::tiles::{ITEMS, clamped};

// Item `i`, from wherever the primitive has it.
@hook fn read_item(i: u32) -> RawItem;

alias Items = array<RawItem, ITEMS>;

fn load_items(first: u32) -> Items {
    var items: Items;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        items[k] = read_item(clamped(first + k));
    }
    return items;
}
