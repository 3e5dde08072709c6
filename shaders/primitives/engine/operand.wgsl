// What a fold makes of one item. Each of several operators is a module of this file; see several.rs.

import item::Type as Item;
import operator::{Tally, skipped};
import package::engine::filter::is_kept;

// Whether the module `operator` is several, each with its own map.
@hook const IS_SEVERAL: bool;
@if(IS_SEVERAL) import operator::tally_at as tally_of_kept;
@if(!IS_SEVERAL) import operator::{Operand, lift, tally_of};
// Whether the user has a `map`.
@hook const HAS_MAP: bool;
// It may run more than once for an item.
@if(HAS_MAP) @hook fn map(item: Item, index: u32) -> Operand;
@if(HAS_MAP) import user::map;
// Whether any items are left out.
@hook const HAS_FILTER: bool;
// Whether an argmin knows the item by its `place`, such as its row in a column, and not by its `index` in the input.
@hook const COUNTS_PLACES: bool;

@if(!HAS_MAP && !IS_SEVERAL) fn map(item: Item, index: u32) -> Operand {
    return item;
}

@if(!IS_SEVERAL) fn tally_of_kept(item: Item, index: u32, place: u32) -> Tally {
    return tally_of(lift(map(item, index), select(index, place, COUNTS_PLACES)));
}

@if(!HAS_FILTER) public fn tally_at(item: Item, index: u32, place: u32) -> Tally {
    return tally_of_kept(item, index, place);
}

@if(HAS_FILTER) public fn tally_at(item: Item, index: u32, place: u32) -> Tally {
    var tally = skipped(place);
    if is_kept(item, index) {
        tally = tally_of_kept(item, index, place);
    }
    return tally;
}
