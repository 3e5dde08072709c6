// The operator's view of the items.

import item::Raw as RawItem;
import operator::Tally;
import package::engine::{input::item_of, items::Items, operand::tally_at};
import package::engine::tiles::{ITEMS, clamped};

fn tally_of_item(raw: RawItem, index: u32) -> Tally {
    return tally_at(item_of(raw, index), index, index);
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
