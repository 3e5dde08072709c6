//! Linking the engine, which scans, reductions and selections all run on.

mod fold;
mod staged;
mod tuning;

use lanework_shaders::Program;
use lanework_shaders::authoring::Tuning;

pub use fold::Fold;
pub use staged::Source;
pub(crate) use staged::{Carry, Staged, fitted};
pub use tuning::*;

use crate::{Shape, Variant};

/// The constants of a single pass.
#[derive(Clone, Copy, Debug)]
pub struct SinglePass {
    /// How many blocks ahead of its own a workgroup totals.
    pub look_ahead: u32,
    /// See [`STALLED_BLOCKS`].
    pub stalled_blocks: u32,
    fan: u32,
    carry_words: u32,
}

impl SinglePass {
    /// The words of state for `blocks` blocks, or `None` if the tree cannot hold that many.
    pub fn tree_words(&self, blocks: u32) -> Option<u32> {
        let nodes = (0..4).map(|level| blocks / self.fan.pow(level));
        (blocks <= self.fan.pow(4)).then(|| (nodes.sum::<u32>() * self.carry_words + 1) * 2)
    }
}

/// How a workgroup totals its blocks; see totals.wgsl.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Totals {
    InAnyOrder,
    ByRuns,
    ByTiles,
    InTurn,
}

/// The constants of the entry point `total_spans`.
pub(crate) fn totalling(shape: Shape, totals: Totals, has_quads: bool) -> Program {
    let spans_at_once = shape.spans.div_ceil(shape.threads()).min(8u32.div_ceil(shape.carry_words));
    Program::default()
        .with_constant("SPANS", shape.spans)
        .with_constant("SPANS_AT_ONCE", spans_at_once)
        .with_flag("IN_ANY_ORDER", totals == Totals::InAnyOrder)
        .with_flag("BY_RUNS", totals == Totals::ByRuns)
        .with_flag("BY_TILES", totals == Totals::ByTiles)
        .with_flag("IN_TURN", totals == Totals::InTurn)
        .with_flag("BINDS_QUADS", has_quads)
}

/// The variant of a file that has `emit_spans` and, where it is safe and pays, `single_pass`. That
/// looks `look_ahead_bytes` ahead in items of `item_size`, or is left out if they are `None`.
pub(crate) fn emitting(
    tuning: &Tuning,
    (path, hooks): (&str, Program),
    shape: Shape,
    (item_size, look_ahead_bytes): (u32, Option<u32>),
) -> Variant {
    let (tree_bytes, block_bytes) = (shape.carry_words * 8, shape.block() * item_size);
    let pays =
        shape.workgroup.shuffles(shape.carry_words) && tree_bytes * 128 <= block_bytes.max(4096);
    let Some(look_ahead_bytes) = look_ahead_bytes.filter(|_| pays) else {
        return Variant::new(path, hooks.with_flag("HAS_SINGLE_PASS", false), shape);
    };
    // One thread for each sibling on each of the four levels.
    let fan = (shape.threads() / 4).min(32);
    let look_ahead = look_ahead_bytes / block_bytes;
    let hooks = (hooks.with_flag("HAS_SINGLE_PASS", true))
        .with_constant("FAN_BITS", fan.ilog2())
        .with_constant("LOOK_AHEAD", look_ahead)
        .with_flag("TICKETS", tuning.get(&TICKETS) != 0)
        .with_constant("SPINS", tuning.get(&SPINS));
    let (stalled_blocks, carry_words) = (tuning.get(&STALLED_BLOCKS), shape.carry_words);
    let single_pass = Some(SinglePass { look_ahead, stalled_blocks, fan, carry_words });
    Variant { single_pass, ..Variant::new(path, hooks, shape) }
}
