// Sorts a tile by its ranks and proves that they were stable: evidence is sent to them, and must rise.
//
// The evidence is a tag, which has a key's digit over its slot. In order, tags also say where to fetch each key.

import package::sort::digits::digits_so_far;
import package::sort::exchange::{PART, PARTS, PART_ITEMS, exchange_keys, route_by_ranks, send_part};
import package::sort::keys::IS_PACKED;
import package::sort::store::Sorted;
import package::sort::teams::{high_digit, slot_of};
import package::sort::threads::rank_of;
import package::sort::tile::{ITEMS, Keys, TILE, Words, cells, digits_of};
import workgroup::{THREADS, Thread};

// Whether keys of at most a word are sorted alone and by all their bits. Equal ones are then interchangeable, so
// there are no tags: each pass need only leave the keys in the order of their digits so far.
@hook const IS_BARE: bool;

// Not 0 once some thread has seen the evidence fall.
var<workgroup> disorder: atomic<u32>;

@if(!IS_BARE) fn weight_of(tag: u32, first_bit: u32) -> u32 { return tag; }
@if(IS_BARE) fn weight_of(key: u32, first_bit: u32) -> u32 { return digits_so_far(key, first_bit); }

// Takes a part of the evidence from the stage. `least` is the weight that the part before ended with.
fn take_evidence(rank: u32, least: u32, first_bit: u32) -> array<u32, PART_ITEMS> {
    var taken: array<u32, PART_ITEMS>;
    var falls = false;
    /* @unroll */ for (var k = 0u; k < PART_ITEMS; k++) {
        let at = rank + k * THREADS;
        taken[k] = atomicLoad(&cells[at]);
        let before = weight_of(atomicLoad(&cells[max(at, 1u) - 1u]), first_bit);
        falls |= select(before, least, at == 0u) > weight_of(taken[k], first_bit);
    }
    if falls {
        atomicStore(&disorder, 1u);
    }
    return taken;
}

// A barrier must come between this and `take_tags`. There is one part.
@if(!IS_BARE) fn send_tags(thread: Thread, tickets: Words, ranks: Words) {
    var tags: Words;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        tags[k] = (tickets[k] & 0xffff0000u) | slot_of(thread, k);
    }
    send_part(0u, tags, ranks);
}

@if(!IS_BARE) fn take_tags(rank: u32) -> Words {
    return take_evidence(rank, 0u, 0u);
}

@if(!IS_BARE) fn sort_tile(thread: Thread, own_keys: Keys, ranks: Words, tags: Words, first_bit: u32, len: u32) -> Sorted {
    var sorted = Sorted(own_keys, Words(), route_by_ranks(rank_of(thread), ranks));
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        sorted.digits[k] = high_digit(tags[k]);
        // Fetching by tags frees the registers of the ranks, but packed keys need the stage in order.
        if !IS_PACKED {
            sorted.route.sends_to[k] = slot_of(thread, k);
            sorted.route.takes_from[k] = tags[k] & 0xffffu;
        }
    }
    sorted.keys = exchange_keys(own_keys, sorted.route);
    return sorted;
}

@if(IS_BARE) fn send_tags(thread: Thread, tickets: Words, ranks: Words) {}
@if(IS_BARE) fn take_tags(rank: u32) -> Words { return Words(); }

@if(IS_BARE) fn sort_tile(thread: Thread, own_keys: Keys, ranks: Words, tags: Words, first_bit: u32, len: u32) -> Sorted {
    var evidence: Words;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        evidence[k] = own_keys[k];
        // Padding may tie with a real key so far, and yet must stay behind it.
        if (len < TILE) & (slot_of(thread, k) < len) & (ranks[k] >= len) {
            atomicStore(&disorder, 1u);
        }
    }
    var sorted: Keys;
    var least = 0u;
    /* @unroll */ for (var part = 0u; part < PARTS; part++) {
        send_part(part, evidence, ranks);
        workgroupBarrier();
        let taken = take_evidence(rank_of(thread), least, first_bit);
        least = weight_of(atomicLoad(&cells[PART - 1u]), first_bit);
        /* @unroll */ for (var k = 0u; k < PART_ITEMS; k++) {
            sorted[part * PART_ITEMS + k] = taken[k];
        }
    }
    return Sorted(sorted, digits_of(sorted, first_bit), route_by_ranks(rank_of(thread), ranks));
}
