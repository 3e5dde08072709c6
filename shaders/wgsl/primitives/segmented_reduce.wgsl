// Each marker writes the total of the segment that it ends.

@group(0) @binding(1) var<storage, read_write> output: array<RawValue>;

fn store(position: u32, slot: u32) {
    let before = scanned_at(slot, false);
    if (scanned_at(slot, true).heads != before.heads) & is_in_segment(before.heads) {
        output[output_start() + before.heads - 1u] = lanework_store(before.value);
    }
}
