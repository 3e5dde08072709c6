// Each head writes its own key, and the total of the run that it ends.

@group(0) @binding(1) var<storage, read_write> output: array<RawValue>;
@group(0) @binding(3) var<storage, read_write> count: array<u32>;
@group(0) @binding(4) var<storage, read_write> unique_keys: array<RawKey>;

// Before the first head there is no run: `heads - 1` wraps, and fails the bound.
fn store_total(run: Carry) {
    if run.heads - 1u < output_len() {
        output[output_start() + run.heads - 1u] = lanework_store(run.value);
    }
}

fn store(i: u32, slot: u32) {
    let before = scanned_at(slot, false);
    if scanned_at(slot, true).heads != before.heads {
        store_total(before);
        if before.heads < unique_keys_len() {
            unique_keys[unique_keys_start() + before.heads] = keys[keys_start() + i];
        }
    }
}

fn finish(total: Carry) {
    store_total(total);
    count[count_start()] = total.heads;
}
