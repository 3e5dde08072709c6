// A payload is the word or two that travel with each key. Keys alone have none.

import package::sort::params::{call, index_of};

// Whether each key has a value.
@hook const HAS_VALUES: bool;
// Whether a value is small, and so its own payload.
@hook const VALUES_TRAVEL: bool;
@if(HAS_VALUES) import package::moves::elements::{input, output, read_element, write_element};
@if(VALUES_TRAVEL) import linker::{input_len, input_start, output_start};
@if(VALUES_TRAVEL) import moved::{WORDS as PAYLOAD_WORDS, from_words, to_words};

@if(!VALUES_TRAVEL) const PAYLOAD_WORDS = 1u;

alias Payload = array<u32, PAYLOAD_WORDS>;

fn load_payload(i: u32, segment_begin: u32) -> Payload {
    var payload = read_payload_after(i, 0u);
    payload[0] = select(payload[0], made_payload(i, segment_begin), are_payloads_made());
    return payload;
}

// Whether they are indices, which need no load.
@if(VALUES_TRAVEL) fn are_payloads_made() -> bool {
    return PAYLOAD_WORDS == 1u && call().makes_indices != 0u;
}

@if(VALUES_TRAVEL) fn made_payload(i: u32, segment_begin: u32) -> u32 {
    return index_of(i, segment_begin);
}

// See `read_key_after`.
@if(VALUES_TRAVEL) fn read_payload_after(first: u32, step: u32) -> Payload {
    return to_words(input[input_start() + first + step]);
}

// Work in place binds its input empty, and reads its output.
@if(VALUES_TRAVEL) fn are_values_in_place() -> bool {
    return (input_len() == 0u) & (call().makes_indices == 0u);
}

@if(VALUES_TRAVEL) fn load_output(i: u32) -> Payload {
    return to_words(output[output_start() + i]);
}

@if(VALUES_TRAVEL) fn store_payload(place: u32, payload: Payload) {
    write_element(place, from_words(payload));
}

@if(!VALUES_TRAVEL) fn are_payloads_made() -> bool { return true; }
@if(!VALUES_TRAVEL) fn made_payload(i: u32, segment_begin: u32) -> u32 { return i; }
@if(!VALUES_TRAVEL) fn read_payload_after(first: u32, step: u32) -> Payload { return Payload(); }
@if(!VALUES_TRAVEL) fn are_values_in_place() -> bool { return false; }
@if(!VALUES_TRAVEL) fn load_output(i: u32) -> Payload { return Payload(i); }
@if(!HAS_VALUES) fn store_payload(place: u32, payload: Payload) {}

// Any other value stays where it is while its index travels, and is then moved once. That cannot be
// done in place.
@if(HAS_VALUES && !VALUES_TRAVEL) fn store_payload(place: u32, payload: Payload) {
    write_element(call().output_lead + place, read_element(call().input_lead + payload[0]));
}
