// One bin for each integer from `first`.

struct BinParams {
    first: Operand,
}

fn bin_of(key: Operand) -> u32 {
    let first = bin_params().first;
    return select(bitcast<u32>(key) - bitcast<u32>(first), NO_BIN, key < first);
}
