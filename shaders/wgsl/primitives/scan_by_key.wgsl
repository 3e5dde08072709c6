struct ScanParams {
    inclusive: u32,
}

@group(0) @binding(1) var<storage, read_write> output: array<RawValue>;

fn store(i: u32, slot: u32) {
    let scanned = scanned_at(slot, scan_params().inclusive != 0u);
    var value = scanned.value;
    // Only an exclusive scan can be a segment behind, and only at a head.
    if scanned.heads != scanned_at(slot, true).heads {
        value = lanework_identity();
    }
    output[output_start() + i] = lanework_store(value);
}

fn finish(total: Carry) {}
