// The operator's view of an item.

fn value_of(raw: RawItem, index: u32) -> Value {
    return lift(map(unpack_item(raw), index), index);
}
