// The operator's view of an item.

import item::{Raw as RawItem, Type as Item, unpack};
import operator::{Operand, Tally, lift, tally_of};

// Whether the user has a `map`.
@hook const HAS_MAP: bool;
// It may run more than once for an item.
@if(HAS_MAP) @hook fn map(item: Item, index: u32) -> Operand;
@if(HAS_MAP) import user::map;

@if(!HAS_MAP) fn map(item: Item, index: u32) -> Operand {
    return item;
}

fn tally_of_item(raw: RawItem, index: u32) -> Tally {
    return tally_of(lift(map(unpack(raw), index), index));
}
