// What every sort and selection is told about its call.

import linker::sort_params;

struct SortParams {
    // The bits that keys are ordered by.
    first_bit: u32,
    end_bit: u32,
    // All ones to sort descending.
    reversed: u32,
    // 1 if floats compare as numbers: the zeros tie, and so do the NaNs, which come last.
    is_numeric: u32,
    // 1 if each key's value is its own index.
    makes_indices: u32,
    // 1 if that counts from the start of its segment.
    is_within_segment: u32,
    // The index, in the caller's input, of the first key that is bound.
    origin: u32,
    // What is not whole words may begin inside one. It is then bound from so many elements earlier.
    keys_lead: u32,
    sorted_keys_lead: u32,
    input_lead: u32,
    output_lead: u32,
    other_keys_lead: u32,
}

fn call() -> SortParams {
    return sort_params();
}

// The index that the caller is given for key `i`.
fn index_of(i: u32, segment_begin: u32) -> u32 {
    return select(call().origin + i, i - segment_begin, call().is_within_segment != 0u);
}
