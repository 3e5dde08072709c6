@group(0) @binding(1) var<storage, read_write> output: array<RawValue>;

// One workgroup. An input of one span needs no pass before this one.
@compute @workgroup_size(THREADS)
fn finish_reduce(thread: Thread) {
    var total: Carry;
    if span_count() == 1u {
        total = total_of(thread, 0u, input_length());
    } else {
        total = total_of_spans(thread, span_count());
    }
    if thread_rank(thread) == 0u {
        total = carry_join(seed(), total);
        output[output_start()] = lanework_store(total);
        lanework_relay(total);
    }
}
