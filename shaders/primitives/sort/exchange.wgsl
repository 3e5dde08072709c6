// Puts a tile in order through the stage, so that neighbouring threads store to neighbouring places.

import key::{WORDS as KEY_WORDS, from_words as key_from_words, to_words as key_to_words};
import package::sort::payload::{HAS_VALUES, PAYLOAD_WORDS};
import package::sort::tile::{ITEMS, Keys, Payloads, Words, cells};
import workgroup::THREADS;

// 1, or 2 to keep the stage small under a long tile, whose longer runs of one digit store faster.
@hook const PARTS: u32;

const PART_ITEMS = ITEMS / PARTS;
const PART = PART_ITEMS * THREADS;

// The cells that a thread sends its words to, and those that it takes others from. It ends up with the words of
// rank `rank`, `rank + THREADS` and so on.
struct Route {
    sends_to: Words,
    takes_from: Words,
}

// The only route that can be taken in parts, or that leaves the stage in order.
fn route_by_ranks(rank: u32, ranks: Words) -> Route {
    var route = Route(ranks, Words());
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        route.takes_from[k] = rank + k * THREADS;
    }
    return route;
}

fn send_part(part: u32, words: Words, sends_to: Words) {
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if (PARTS == 1u) | ((sends_to[k] >= PART) == (part == 1u)) {
            atomicStore(&cells[sends_to[k] - part * PART], words[k]);
        }
    }
}

fn exchange(words: Words, route: Route) -> Words {
    var received: Words;
    /* @unroll */ for (var part = 0u; part < PARTS; part++) {
        send_part(part, words, route.sends_to);
        workgroupBarrier();
        /* @unroll */ for (var k = 0u; k < PART_ITEMS; k++) {
            received[part * PART_ITEMS + k] = atomicLoad(&cells[route.takes_from[part * PART_ITEMS + k] - part * PART]);
        }
    }
    return received;
}

fn exchange_keys(own_keys: Keys, route: Route) -> Keys {
    var received = own_keys;
    /* @unroll */ for (var word = 0u; word < KEY_WORDS; word++) {
        var words: Words;
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            words[k] = key_to_words(own_keys[k])[word];
        }
        words = exchange(words, route);
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            var key = key_to_words(received[k]);
            key[word] = words[k];
            received[k] = key_from_words(key);
        }
    }
    return received;
}

fn exchange_payloads(payloads: Payloads, route: Route) -> Payloads {
    var received: Payloads;
    /* @unroll */ for (var word = 0u; word < select(0u, PAYLOAD_WORDS, HAS_VALUES); word++) {
        received[word] = exchange(payloads[word], route);
    }
    return received;
}
