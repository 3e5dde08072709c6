// One pass, which reads each item once. A workgroup takes block after block. It publishes the total of
// each, and only then emits the one before, whose prefix has had that long to arrive.
//
// No GPU promises that another workgroup will run. A total that is late is rebuilt from its children,
// or from the input, by whoever needs it (Smith, Levien and Owens, "Decoupled Fallback", SPAA 2025).
// In place, that input may be half overwritten, so the block that needs it is left for a second
// dispatch. By then every block's total is there.

import lanework::lib::grid::{Workgroup, workgroup_index};
import lanework::workgroup::carry::{Carry, carry_join};
import linker::{pass_params, tree_len};
import package::engine::blocks::{Block, emit_block, hold_block, total_of_block};
import package::engine::collective::workgroup_reduce;
import package::engine::emit::{finish, seed};
import package::engine::tiles::{BLOCK, block_count, input_length};
import package::engine::tree::{PREFIX, await_part, duty_after, index_of, is_leaf, late_node, node_at, publish, tree};
import workgroup::{THREADS, Thread, thread_rank};

// Whether the output is the input.
@hook const IN_PLACE: bool;
// The most blocks that a workgroup takes.
@hook const TURNS: u32;
// How often a late total is looked for.
@hook const SPINS: u32;

struct PassParams {
    // 1 in the second dispatch of a pass in place.
    takes_leftovers: u32,
    // For tests. It is no constant, because a compiler may round floats differently in another pipeline.
    stalled_blocks: u32,
}

// The counters in the tree's header. The blocks that are left over are listed backwards from its end.
const TAKEN = 0u;
const LEFT_OVER = 1u;
const LEFTOVERS_TAKEN = 2u;
const NO_BLOCK = 0xffffffffu;

var<workgroup> taken: u32;

fn takes_leftovers() -> bool {
    return IN_PLACE && pass_params().takes_leftovers != 0u;
}

fn is_stalled(block: u32) -> bool {
    return ((pass_params().stalled_blocks >> (block % 32u)) & 1u) != 0u && !takes_leftovers();
}

// Blocks are drawn from a counter, so all before one belong to workgroups that have started.
fn take_block(thread: Thread) -> u32 {
    if thread_rank(thread) == 0u {
        if takes_leftovers() {
            let ticket = atomicAdd(&tree[LEFTOVERS_TAKEN], 1u);
            taken = NO_BLOCK;
            if ticket < atomicLoad(&tree[LEFT_OVER]) {
                taken = atomicLoad(&tree[tree_len() - 1u - ticket]);
            }
        } else {
            let ticket = atomicAdd(&tree[TAKEN], 1u);
            taken = select(NO_BLOCK, ticket, ticket < block_count());
        }
    }
    return workgroupUniformLoad(&taken);
}

fn leave_over(thread: Thread, block: u32) {
    if thread_rank(thread) == 0u {
        atomicStore(&tree[tree_len() - 1u - atomicAdd(&tree[LEFT_OVER], 1u)], block);
    }
}

// Holds the block `fresh`, publishes it and the ancestors that it completes, and finds what lies before
// `waiting`. A late node is built by this same code, so its bits do not depend on who builds it.
// Returns false if it must give `waiting` up.
fn climb(
    thread: Thread, fresh: u32, waiting: u32, patience: u32, held: ptr<function, Block>, before: ptr<function, Carry>,
) -> bool {
    let first_duty = select(node_at(0u, fresh), PREFIX, fresh == NO_BLOCK);
    var duty = first_duty;
    var node = duty;
    var tries = select(patience, 0u, is_stalled(waiting));
    var must_give_up = false;
    loop {
        var total: Carry;
        if is_leaf(node) {
            *held = hold_block(thread, index_of(node) * BLOCK);
            total = total_of_block(*held);
        } else {
            let part = await_part(node, select(waiting, 0u, waiting == NO_BLOCK), thread_rank(thread), tries);
            let late = workgroupUniformLoad(&late_node);
            if late != 0u {
                atomicStore(&late_node, 0u);
                workgroupBarrier();
                node = late - 1u;
                tries = 1u;
                must_give_up = IN_PLACE && is_leaf(node);
                if must_give_up {
                    break;
                }
                continue;
            }
            total = workgroup_reduce(thread, part);
        }
        if node == PREFIX {
            *before = total;
            break;
        }
        let is_withheld = !IN_PLACE && node == first_duty && is_stalled(fresh);
        if thread_rank(thread) == 0u && !is_withheld {
            publish(node, total);
        }
        if node == duty {
            duty = select(duty_after(node), PREFIX, is_withheld);
        } else {
            // The next try must see the repair, which may also have taken the place of `fresh`.
            storageBarrier();
            duty = select(duty, first_duty, is_leaf(node));
        }
        node = duty;
    }
    return !must_give_up;
}

@compute @workgroup_size(THREADS)
fn single_pass(group: Workgroup, thread: Thread) {
    if workgroup_index(group) >= block_count() {
        return;
    }
    if thread_rank(thread) == 0u {
        atomicStore(&late_node, 0u);
        if input_length() == 0u && !takes_leftovers() {
            finish(seed());
        }
    }
    var patience = select(SPINS, 1u, takes_leftovers());
    var waiting = NO_BLOCK;
    var held: Block;
    for (var turn = 0u; input_length() != 0u; turn++) {
        var fresh = NO_BLOCK;
        if turn < TURNS {
            fresh = take_block(thread);
        }
        var next: Block;
        var before: Carry;
        let has_prefix = climb(thread, fresh, waiting, patience, &next, &before);
        if waiting != NO_BLOCK && !has_prefix {
            leave_over(thread, waiting);
            patience = 1u;
        } else if waiting != NO_BLOCK {
            let after = emit_block(thread, waiting * BLOCK, held, carry_join(seed(), before));
            if waiting + 1u == block_count() && thread_rank(thread) == 0u {
                finish(after);
            }
        }
        if fresh == NO_BLOCK {
            break;
        }
        waiting = fresh;
        held = next;
    }
}
