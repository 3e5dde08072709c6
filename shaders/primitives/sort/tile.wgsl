// A tile of a radix pass, and how a thread loads its part of one.

import key::Type as Key;
import package::sort::digits::digit_of;
import package::sort::keys::read_key_after;
import package::sort::order::last_key;
import package::sort::payload::{HAS_VALUES, PAYLOAD_WORDS, are_payloads_made, made_payload, read_payload_after};
import workgroup::THREADS;

// The keys of a tile that each thread holds.
@hook const ITEMS: u32;
// Enough for the ranking, and for a part; see exchange.wgsl.
@hook const CELLS: u32;

const TILE = THREADS * ITEMS;
const PAYLOAD_ITEMS = select(0u, ITEMS, HAS_VALUES);

alias Keys = array<Key, ITEMS>;
alias Words = array<u32, ITEMS>;
alias Payloads = array<Words, PAYLOAD_WORDS>;

// First the ranking's counters; then, once every key has its rank, the stage.
var<workgroup> cells: array<atomic<u32>, CELLS>;

// A thread's places in the input, `stride` apart.
struct Stripe {
    first: u32,
    stride: u32,
    // How many of the input's items there are from `first` on. Any place past them stands for the last.
    len: u32,
}

fn stripe_of(first: u32, stride: u32, end: u32) -> Stripe {
    return Stripe(min(first, max(end, 1u) - 1u), stride, max(end, first) - first);
}

// `whole` says that there are items for all its places. Callers pass a literal, so the tests fold away.
fn step_to(stripe: Stripe, k: u32, whole: bool) -> u32 {
    return select(min(k * stripe.stride, max(stripe.len, 1u) - 1u), k * stripe.stride, whole);
}

fn load_keys(stripe: Stripe, whole: bool) -> Keys {
    var own_keys: Keys;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let key = read_key_after(stripe.first, step_to(stripe, k, whole));
        own_keys[k] = select(last_key(), key, whole | (k * stripe.stride < stripe.len));
    }
    return own_keys;
}

fn load_payloads(stripe: Stripe, segment_begin: u32, whole: bool) -> Payloads {
    var payloads: Payloads;
    // A `select` would wait for each load.
    if are_payloads_made() {
        /* @unroll */ for (var k = 0u; k < PAYLOAD_ITEMS; k++) {
            payloads[0][k] = made_payload(stripe.first, segment_begin) + k * stripe.stride;
        }
    } else {
        /* @unroll */ for (var k = 0u; k < PAYLOAD_ITEMS; k++) {
            let payload = read_payload_after(stripe.first, step_to(stripe, k, whole));
            /* @unroll */ for (var word = 0u; word < PAYLOAD_WORDS; word++) {
                payloads[word][k] = payload[word];
            }
        }
    }
    return payloads;
}

fn digits_of(own_keys: Keys, first_bit: u32) -> Words {
    var digits: Words;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        digits[k] = digit_of(own_keys[k], first_bit);
    }
    return digits;
}
