// Merges two sorted inputs, as one level of a merge sort does. Their keys are numbered as if the right followed the left.

// The entry points, with `add_lengths`.
import package::merge_sort::levels::{find_corners, merge_tiles};
// What fills the hook of the merge path.
import package::merge_sort::stage::right_goes_first;

import key::Type as Key;
import linker::{count_start, left_len, right_len};
import package::sort::keys::read_key as read_left_key;
import package::sort::other_keys::read_other_key;
import package::sort::payload::Payload;

// Whether each key has a value, which is whole words.
@hook const HAS_VALUES: bool;
// Whether a value is small, and so its own payload.
@hook const VALUES_TRAVEL: bool;
@if(HAS_VALUES) import linker::other_values_start;
@if(HAS_VALUES) import moved::Raw as Value;
@if(HAS_VALUES) import package::moves::elements::{read_element, write_element};
@if(VALUES_TRAVEL) import moved::to_words;
@if(VALUES_TRAVEL) import package::sort::payload::{are_payloads_made, store_payload};

@if(HAS_VALUES) @group(0) @binding(8) var<storage> other_values: array<Value>;
@group(0) @binding(2) var<storage, read_write> count: array<u32>;

fn key_count() -> u32 {
    return left_len() + right_len();
}

fn pair_around(item: u32) -> vec3<u32> {
    return vec3(0u, left_len(), key_count());
}

fn is_backwards() -> bool {
    return false;
}

fn read_key(i: u32) -> Key {
    var key: Key;
    if i < left_len() {
        key = read_left_key(i);
    } else {
        key = read_other_key(i - left_len());
    }
    return key;
}

@if(HAS_VALUES) fn read_value(i: u32) -> Value {
    var value: Value;
    if i < left_len() {
        value = read_element(i);
    } else {
        value = other_values[other_values_start() + i - left_len()];
    }
    return value;
}

@if(VALUES_TRAVEL) fn load_payload(i: u32, segment_begin: u32) -> Payload {
    var payload = to_words(read_value(i));
    payload[0] = select(payload[0], i, are_payloads_made());
    return payload;
}

@if(!VALUES_TRAVEL) fn load_payload(i: u32, segment_begin: u32) -> Payload { return Payload(i); }
@if(!HAS_VALUES) fn store_payload(place: u32, payload: Payload) {}

@if(HAS_VALUES && !VALUES_TRAVEL) fn store_payload(place: u32, payload: Payload) {
    write_element(place, read_value(payload[0]));
}

@compute @workgroup_size(1)
fn add_lengths() {
    count[count_start()] = key_count();
}
