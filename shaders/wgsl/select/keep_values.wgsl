// Compaction writes the items themselves, bit for bit.

alias RawOutput = RawItem;

fn output_of(raw: RawItem, i: u32) -> RawOutput {
    return raw;
}
