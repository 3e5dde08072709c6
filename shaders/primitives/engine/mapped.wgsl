// The operator's view of an item.

import item::{Raw as RawItem, Type as Item};
import operator::{Operand, Tally, lift, tally_of};
import package::engine::input::item_of;
import package::engine::items::Items;
import package::engine::tiles::{ITEMS, clamped};

// Whether the user has a `map`.
@hook const HAS_MAP: bool;
// It may run more than once for an item.
@if(HAS_MAP) @hook fn map(item: Item, index: u32) -> Operand;
@if(HAS_MAP) import user::map;

@if(!HAS_MAP) fn map(item: Item, index: u32) -> Operand {
    return item;
}

fn tally_of_item(raw: RawItem, index: u32) -> Tally {
    return tally_of(lift(map(item_of(raw, index), index), index));
}

alias Tallies = array<Tally, ITEMS>;

// The caller knows item 0 as `origin`.
fn tallies_of(items: Items, first: u32, origin: u32) -> Tallies {
    var tallies: Tallies;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        tallies[k] = tally_of_item(items[k], origin + clamped(first + k));
    }
    return tallies;
}
