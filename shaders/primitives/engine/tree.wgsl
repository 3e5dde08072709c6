// The single pass. Each workgroup totals a block `LOOK_AHEAD` further on, then emits its own, which
// an earlier workgroup has just pulled into the cache. What lies before a block is read from a tree
// of totals. The tree's shape is fixed, so timing never changes the order in which floats are added.
//
// No GPU promises that another workgroup will run. A total that is late is rebuilt from its children,
// or from the input, by whoever needs it (Smith, Levien and Owens, "Decoupled Fallback", SPAA 2025).

import lanework::lib::grid::{Workgroup, workgroup_index};
import lanework::workgroup::carry::{CARRY_WORDS, Carry, carry_from_words, carry_join, carry_none, carry_to_words};
import lanework::workgroup::scan::reduce as workgroup_reduce;
import linker::tree_params;
import package::engine::emit::{emit_range, fetch_tile};
import package::engine::tiles::{BLOCK, block_count, input_length, seed};
import package::engine::totals::total_of;
import workgroup::{THREADS, Thread, thread_rank};

// A node has 2^n children.
@hook const FAN_BITS: u32;
// In blocks.
@hook const LOOK_AHEAD: u32;
// Whether workgroups draw their block from a counter, because they may start in any order.
@hook const TICKETS: bool;
// How often a late total is looked for before it is rebuilt.
@hook const SPINS: u32;

struct TreeParams {
    // For tests. It is no constant, because a compiler may round floats differently in another pipeline.
    stalled_blocks: u32,
}

// Word 0 hands out tickets; the nodes follow, level by level. All zero at the start.
@group(0) @binding(7) var<storage, read_write> tree: array<atomic<u32>>;

const LEVELS = 4u;
const FAN = 1u << FAN_BITS;
// Atomics are relaxed, so a flag vouches for its own word only. Each word holds 16 bits and a flag.
const PUBLISHED = 0x10000u;
// A node is `index * LEVELS + level`. This one stands for everything before the workgroup's block.
const PREFIX = 0xffffffffu;

var<workgroup> ticket: u32;
// One more than a node that some thread gave up on, or 0.
var<workgroup> late_node: atomic<u32>;

fn node_at(level: u32, index: u32) -> u32 {
    return index * LEVELS + level;
}

fn first_word_of(node: u32) -> u32 {
    var place = node / LEVELS;
    /* @unroll */ for (var level = 0u; level < LEVELS - 1u; level++) {
        place += select(0u, block_count() >> (level * FAN_BITS), level < node % LEVELS);
    }
    return (place * CARRY_WORDS + 1u) * 2u;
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
    var part = node_at(node % LEVELS - 1u, node / LEVELS * FAN + rank);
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
    let is_last_child = (node / LEVELS % FAN == FAN - 1u) & (node % LEVELS < LEVELS - 1u);
    return select(PREFIX, node_at(node % LEVELS + 1u, node / LEVELS / FAN), is_last_child);
}

// Publishes `first_duty` and the ancestors that it completes, then returns what lies before `block`.
// A late node is built by this same code, so its bits do not depend on who builds it.
fn climb(thread: Thread, first_duty: u32, block: u32) -> Carry {
    let rank = thread_rank(thread);
    var duty = first_duty;
    var node = duty;
    var tries = SPINS;
    var total: Carry;
    loop {
        if node % LEVELS == 0u {
            let first = node / LEVELS * BLOCK;
            total = total_of(thread, first, first + BLOCK);
        } else {
            let part = await_part(node, block, rank, tries);
            let late = workgroupUniformLoad(&late_node);
            if late != 0u {
                atomicStore(&late_node, 0u);
                workgroupBarrier();
                node = late - 1u;
                tries = 1u;
                continue;
            }
            total = workgroup_reduce(thread, part);
        }
        if node == PREFIX {
            break;
        }
        if rank == 0u {
            publish(node, total);
        }
        if node == duty {
            duty = duty_after(node);
        } else {
            // The next try must see the repair.
            storageBarrier();
        }
        node = duty;
    }
    return total;
}

@compute @workgroup_size(THREADS)
fn single_pass(group: Workgroup, thread: Thread) {
    var ahead = workgroup_index(group);
    if thread_rank(thread) == 0u {
        atomicStore(&late_node, 0u);
        if TICKETS {
            ticket = atomicAdd(&tree[0], 1u);
        }
    }
    if TICKETS {
        ahead = workgroupUniformLoad(&ticket);
    } else {
        workgroupBarrier();
    }

    let block = max(ahead, LOOK_AHEAD) - LOOK_AHEAD;
    if block >= block_count() {
        return;
    }
    // Nothing comes after the last block, so its total is never needed.
    let is_stalled = ((tree_params().stalled_blocks >> (ahead % 32u)) & 1u) != 0u;
    let has_duty = (ahead + 1u < block_count()) & !is_stalled;
    let first_tile = fetch_tile(thread, block * BLOCK);
    let before = climb(thread, select(PREFIX, node_at(0u, ahead), has_duty), block);
    if ahead >= LOOK_AHEAD {
        let end = min((block + 1u) * BLOCK, input_length());
        emit_range(thread, block * BLOCK, end, first_tile, carry_join(seed(), before));
    }
}
