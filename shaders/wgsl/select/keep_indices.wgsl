// Compaction writes where the items were.

alias RawOutput = u32;

fn output_of(raw: RawItem, i: u32) -> RawOutput {
    return caller_index(i);
}
