// A payload is one word that travels with each key. Keys alone have none.

fn load_payload(i: u32) -> u32 {
    return 0u;
}

fn load_payload_or_output(i: u32) -> u32 {
    return 0u;
}

fn store_payload(place: u32, payload: u32) {}
