// The tree of totals, through which the workgroups of a single pass learn what lies before a block.
// Its shape is fixed, so timing never changes the order in which floats are added.

import lanework::workgroup::carry::{CARRY_WORDS, Carry, carry_from_words, carry_none, carry_to_words};
import package::engine::tiles::block_count;

// A node has 2^n children.
@hook const FAN_BITS: u32;

// All zero at the start. The nodes lie level by level, after `HEADER` words that are not the tree's.
@group(0) @binding(7) var<storage, read_write> tree: array<atomic<u32>>;

const HEADER = 4u;
const LEVELS = 4u;
const FAN = 1u << FAN_BITS;
// Atomics are relaxed, so a flag vouches for its own word only. Each word holds 16 bits and a flag.
const PUBLISHED = 0x10000u;
// A node is `index * LEVELS + level`. This one stands for everything before a block.
const PREFIX = 0xffffffffu;

// One more than a node that some thread gave up on, or 0.
var<workgroup> late_node: atomic<u32>;

fn node_at(level: u32, index: u32) -> u32 {
    return index * LEVELS + level;
}

fn is_leaf(node: u32) -> bool {
    return node % LEVELS == 0u;
}

fn index_of(node: u32) -> u32 {
    return node / LEVELS;
}

fn first_word_of(node: u32) -> u32 {
    var place = index_of(node);
    /* @unroll */ for (var level = 0u; level < LEVELS - 1u; level++) {
        place += select(0u, block_count() >> (level * FAN_BITS), level < node % LEVELS);
    }
    return HEADER + place * CARRY_WORDS * 2u;
}

fn publish(node: u32, total: Carry) {
    let words = carry_to_words(total);
    let at = first_word_of(node);
    /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
        atomicStore(&tree[at + 2u * k], PUBLISHED | (words[k] & 0xffffu));
        atomicStore(&tree[at + 2u * k + 1u], PUBLISHED | (words[k] >> 16u));
    }
}

// Reads a node, or reports it in `late_node`.
fn await_node(node: u32, tries: u32) -> Carry {
    let at = first_word_of(node);
    var words: array<u32, CARRY_WORDS>;
    var published = 0u;
    for (var tried = 0u; (tried < tries) & (published == 0u); tried++) {
        published = PUBLISHED;
        /* @unroll */ for (var k = 0u; k < CARRY_WORDS; k++) {
            let low = atomicLoad(&tree[at + 2u * k]);
            let high = atomicLoad(&tree[at + 2u * k + 1u]);
            published &= low & high;
            words[k] = (low & 0xffffu) | (high << 16u);
        }
    }
    if published == 0u {
        atomicMax(&late_node, node + 1u);
    }
    return carry_from_words(words);
}

// The thread's part of `node`: one of its children, or for the prefix, one left sibling of one of
// the block's ancestors.
fn await_part(node: u32, block: u32, rank: u32, tries: u32) -> Carry {
    var part = node_at(node % LEVELS - 1u, index_of(node) * FAN + rank);
    var has_part = rank < FAN;
    if node == PREFIX {
        let level = (LEVELS - 1u - rank / FAN) % LEVELS;
        let ancestor = block >> (level * FAN_BITS);
        part = node_at(level, ancestor / FAN * FAN + rank % FAN);
        has_part = (rank < LEVELS * FAN) & (rank % FAN < ancestor % FAN);
    }
    if has_part {
        return await_node(part, tries);
    }
    return carry_none();
}

// A last child goes on to publish its parent.
fn duty_after(node: u32) -> u32 {
    let is_last_child = (index_of(node) % FAN == FAN - 1u) & (node % LEVELS < LEVELS - 1u);
    return select(PREFIX, node_at(node % LEVELS + 1u, index_of(node) / FAN), is_last_child);
}
