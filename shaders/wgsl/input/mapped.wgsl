// The operator's view of an item.

fn value_of(raw: RawItem, index: u32) -> lanework_Tally {
    return lanework_tally_of(lift(map(unpack_item(raw), index), index));
}
