// A value of one word is its own payload.

fn load_payload(i: u32) -> u32 {
    return select(read_element(i), i, sort_params().makes_indices != 0u);
}

fn load_payload_or_output(i: u32) -> u32 {
    let is_in_place = (input_len() == 0u) & (sort_params().makes_indices == 0u);
    return select(load_payload(i), output[output_start() + i], is_in_place);
}

fn store_payload(place: u32, payload: u32) {
    write_element(place, payload);
}
