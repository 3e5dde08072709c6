fn map(item: Item, index: u32) -> Operand {
    return item;
}
