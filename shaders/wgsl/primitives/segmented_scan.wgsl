struct ScanParams {
    inclusive: u32,
}

@group(0) @binding(1) var<storage, read_write> output: array<RawValue>;

fn store(position: u32, slot: u32) {
    let heads = scanned_at(slot, true).heads;
    let is_item = heads == scanned_at(slot, false).heads;
    let index = position - heads;
    if is_item & is_in_segment(heads) & (index < item_count()) {
        output[output_start() + index] = lanework_store(scanned_at(slot, scan_params().inclusive != 0u).value);
    }
}
