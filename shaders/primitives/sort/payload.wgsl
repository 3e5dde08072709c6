// A payload is one word that travels with each key. Keys alone have none.

import package::sort::keys::{ITEMS, SortParams};

// Whether each key has a value.
@hook const HAS_VALUES: bool;
// Whether a value is one word, and so its own payload.
@hook const VALUES_TRAVEL: bool;
@if(HAS_VALUES) import package::moves::elements::{input, output, read_element, write_element};
@if(VALUES_TRAVEL) import linker::{input_len, output_start, sort_params};

const PAYLOAD_ITEMS = select(0u, ITEMS, HAS_VALUES);

@if(VALUES_TRAVEL) fn load_payload(i: u32) -> u32 {
    return select(read_element(i), i, sort_params().makes_indices != 0u);
}

@if(VALUES_TRAVEL) fn load_payload_or_output(i: u32) -> u32 {
    let is_in_place = (input_len() == 0u) & (sort_params().makes_indices == 0u);
    return select(load_payload(i), output[output_start() + i], is_in_place);
}

@if(VALUES_TRAVEL) fn store_payload(place: u32, payload: u32) {
    write_element(place, payload);
}

@if(!VALUES_TRAVEL) fn load_payload(i: u32) -> u32 { return i; }
@if(!VALUES_TRAVEL) fn load_payload_or_output(i: u32) -> u32 { return i; }
@if(!HAS_VALUES) fn store_payload(place: u32, payload: u32) {}

// Any other value stays where it is while its index travels, and is then moved once. That cannot be
// done in place.
@if(HAS_VALUES && !VALUES_TRAVEL) fn store_payload(place: u32, payload: u32) {
    write_element(place, read_element(payload));
}
