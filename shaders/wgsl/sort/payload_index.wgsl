// Any other value stays where it is while its index travels, and is then moved once. That cannot be
// done in place.

fn load_payload(i: u32) -> u32 {
    return i;
}

fn load_payload_or_output(i: u32) -> u32 {
    return i;
}

fn store_payload(place: u32, payload: u32) {
    write_element(place, read_element(payload));
}
