//! Linking the engine, which scans, reductions and selections all run on.

mod filter;
mod fold;
mod several;
mod shape;
mod tuning;

use lanework_shaders::authoring::{ElementType, Tuning};
use lanework_shaders::{Fragment, Program};

pub(crate) use filter::with_flags;
pub use filter::{Filter, Flagging};
pub use fold::{Fold, Operators};
pub(crate) use shape::{Carry, Demand};
pub use tuning::*;

use crate::Variant;

/// As in tiles.wgsl.
pub const LONE_BLOCKS: u32 = 2;

/// Where a scan reads from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Its own input binding.
    Separate,
    /// Its output.
    InPlace,
}

/// How much of an input with segments one dispatch takes; see resume.wgsl.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// All of it.
    Whole,
    /// A chunk, since all of it is larger than a binding.
    Chunk,
}

impl Reach {
    pub(crate) fn hooks(self) -> Program {
        Program::default().with_flag("IN_CHUNKS", self == Self::Chunk)
    }
}

/// What the host needs to launch a single pass.
#[derive(Clone, Copy, Debug)]
pub struct SinglePass {
    /// See [`STALLED_BLOCKS`].
    pub stalled_blocks: u32,
    /// Whether a second dispatch must follow, for any blocks that the first leaves over.
    pub may_leave_blocks: bool,
    /// An input of no more takes two passes.
    most_cached_blocks: u32,
    workgroups: u32,
    turns: u32,
    fan: u32,
    carry_words: u32,
}

impl SinglePass {
    /// The workgroups and the words of state for `blocks`, unless they are too few to need a single
    /// pass or too many for its tree.
    pub fn plan(&self, blocks: u32) -> Option<(u32, u32)> {
        const HEADER: u32 = 4;
        (self.most_cached_blocks < blocks && blocks <= self.fan.pow(4)).then(|| {
            let nodes: u32 = (0..4).map(|level| blocks / self.fan.pow(level)).sum();
            let leftovers = if self.may_leave_blocks { blocks } else { 0 };
            // With some to spare, the blocks run out while the device is still full.
            let workgroups = (blocks / self.turns + self.workgroups).min(blocks);
            (workgroups, HEADER + nodes * self.carry_words * 2 + leftovers)
        })
    }
}

/// The variant of a file that has `total_spans` and `emit_spans`, or where it pays, `single_pass` with those beside it.
pub(crate) fn emitting(
    tuning: &Tuning,
    (path, hooks): (&str, Program),
    demand: Demand,
    source: Source,
) -> Variant {
    let is_suited = demand.suits_a_single_pass(tuning);
    let shape = demand.shape(tuning, is_suited);
    let (tree_bytes, block_bytes) = (shape.carry_words * 8 + 4, shape.block() * demand.loaded);
    let pays = is_suited && tree_bytes * 104 <= block_bytes.max(4096);
    let shaped = |shape, is_single_pass| {
        (hooks.clone().with_all(demand.carry.hooks(tuning, shape)))
            .with_flag("IN_PLACE", source == Source::InPlace)
            .with_flag("IS_SINGLE_PASS", is_single_pass)
    };
    if !pays {
        return Variant::new(path, shaped(shape, false), shape);
    }
    let pass = SinglePass {
        stalled_blocks: tuning.get(&STALLED_BLOCKS),
        may_leave_blocks: source == Source::InPlace,
        most_cached_blocks: tuning.get(&TWO_PASS_BYTES).div_ceil(block_bytes).max(1),
        workgroups: tuning.get(&PASS_WORKGROUPS),
        turns: tuning.get(&TURNS),
        // One thread for each sibling on each of the four levels.
        fan: (shape.threads() / 4).min(32),
        carry_words: shape.carry_words,
    };
    let hooks = (shaped(shape, true).with_constant("FAN_BITS", pass.fan.ilog2()))
        .with_constant("TURNS", pass.turns)
        .with_constant("SPINS", tuning.get(&SPINS));
    // What stays in the cache is little, so blocks of one tile share it out more evenly.
    let cached = shape.with_rounds(1);
    let two_passes = Some(Box::new(Variant::new(path, shaped(cached, false), cached)));
    Variant { single_pass: Some(pass), two_passes, ..Variant::new(path, hooks, shape) }
}

/// The `PER_QUAD` of quads.wgsl. Quads take a binding, so the user's own storage comes first.
pub(crate) fn per_quad<'a>(
    item: &ElementType,
    users: impl IntoIterator<Item = &'a Fragment>,
) -> u32 {
    let binds_storage = users.into_iter().any(|source| source.text().contains("storage"));
    if item.size() <= 4 && item.is_stored() && !binds_storage { 16 / item.size() } else { 0 }
}
