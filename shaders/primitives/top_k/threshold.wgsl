// Finds the key of a given rank a byte at a time, from the top: count that byte among the keys that match
// so far, and see which of its values the rank falls in.

import lanework::workgroup::scan::scan as workgroup_scan;
import package::sort::keys::KEY_BITS;
import package::sort::order::{Bits, ordered, padded_key};
import workgroup::{THREADS, Thread, thread_rank};

// The keys that a thread holds at a time.
@hook const ITEMS: u32;

const TILE = THREADS * ITEMS;
const BYTES = KEY_BITS / 8u;
const DIGITS = 256u;
// The digits that each thread looks after.
const OWN_DIGITS = DIGITS / THREADS;

alias OwnCounts = array<u32, OWN_DIGITS>;

struct Threshold {
    // The bits of the key in unsigned order, as far as they are known, and which those are.
    bits: Bits,
    known: Bits,
    // It is this one of the keys that match, counting from 1.
    wanted: u32,
}

var<workgroup> digit_counts: array<atomic<u32>, DIGITS>;
// The digit that the rank falls in, and the keys before that.
var<workgroup> chosen: vec2<u32>;

fn load_bits(first: u32, stride: u32, end: u32) -> array<Bits, ITEMS> {
    var bits: array<Bits, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        bits[k] = ordered(padded_key(min(first + k * stride, end - 1u), end, true));
    }
    // Keeps the loads together; see engine/tiles.wgsl.
    workgroupBarrier();
    return bits;
}

// `value` as the byte that comes after `known_bytes`.
fn as_byte(value: u32, known_bytes: u32) -> Bits {
    let shift = 8u * (BYTES - 1u - known_bytes);
    return select(Bits(value << (shift % 32u), 0u), Bits(0u, value << (shift % 32u)), BYTES > 4u && shift >= 32u);
}

fn count_next_byte(thread: Thread, keys: vec2<u32>, threshold: Threshold, known_bytes: u32) -> OwnCounts {
    let rank = thread_rank(thread);
    let shift = 8u * (BYTES - 1u - known_bytes);
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        atomicStore(&digit_counts[rank * OWN_DIGITS + d], 0u);
    }
    for (var first = keys.x; first < keys.y; first += TILE) {
        let bits = load_bits(first + rank, THREADS, keys.y);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            if (first + rank + k * THREADS < keys.y) & all((bits[k] & threshold.known) == threshold.bits) {
                let word = select(bits[k].x, bits[k].y, BYTES > 4u && shift >= 32u);
                atomicAdd(&digit_counts[(word >> (shift % 32u)) % DIGITS], 1u);
            }
        }
    }
    workgroupBarrier();
    var counts: OwnCounts;
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        counts[d] = atomicLoad(&digit_counts[rank * OWN_DIGITS + d]);
    }
    return counts;
}

fn with_next_byte(thread: Thread, threshold: Threshold, known_bytes: u32, counts: OwnCounts) -> Threshold {
    var own_total = 0u;
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        own_total += counts[d];
    }
    var before = workgroup_scan(thread, own_total).before;
    /* @unroll */ for (var d = 0u; d < OWN_DIGITS; d++) {
        if threshold.wanted - 1u - before < counts[d] {
            chosen = vec2(thread_rank(thread) * OWN_DIGITS + d, before);
        }
        before += counts[d];
    }
    workgroupBarrier();
    let bits = threshold.bits | as_byte(chosen.x, known_bytes);
    return Threshold(bits, threshold.known | as_byte(0xffu, known_bytes), threshold.wanted - chosen.y);
}
