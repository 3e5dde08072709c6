struct ScanParams {
    inclusive: u32,
    // Whether the total follows the last item in `output`.
    appends_total: u32,
}

@group(0) @binding(1) var<storage, read_write> output: array<RawValue>;
@group(0) @binding(3) var<storage, read_write> total: array<RawValue>;

fn store(i: u32, slot: u32) {
    output[output_start() + i] = lanework_store(scanned_at(slot, scan_params().inclusive != 0u));
}

fn finish(carry: Carry) {
    lanework_relay(carry);
    if total_len() != 0u {
        total[total_start()] = lanework_store(carry);
    }
    // The grid's length reaches one item past the chunk, to show whether the input goes on.
    let ends_here = grid_len() == input_length() && (grid_len() > 0u || caller_index(0u) == 0u);
    if scan_params().appends_total != 0u && ends_here {
        output[output_start() + input_length()] = lanework_store(carry);
    }
}
