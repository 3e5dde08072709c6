//! Linking the engine in `wgsl/engine`, which folds and selections both run on.

use super::Variant;
use super::shape::Shape;
use crate::library::wgsl;
use crate::{Program, Tuning};

/// Where a scan reads from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Its own input binding.
    Separate,
    /// Its output.
    InPlace,
}

/// The constants of a single pass.
#[derive(Clone, Copy, Debug)]
pub struct SinglePass {
    /// How many blocks ahead of its own a workgroup totals.
    pub look_ahead: u32,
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

/// How a workgroup totals its blocks: the fragments `engine/total_*.wgsl`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Totals {
    AnyOrder,
    ByRuns,
    ByTiles,
}

/// Adds the entry point `total_spans`.
pub(super) fn totalling(shape: Shape, totals: Totals, has_quads: bool) -> Program {
    let spans_at_once = shape.spans.div_ceil(shape.threads).min(8u32.div_ceil(shape.carry_words));
    let engine = Program::new(wgsl!("engine/tiles"))
        .with(wgsl!("engine/spans"))
        .with_constant("SPANS", shape.spans)
        .with_constant("SPANS_AT_ONCE", spans_at_once);
    let total = match totals {
        Totals::AnyOrder => wgsl!("engine/total_any_order"),
        Totals::ByRuns => wgsl!("engine/total_by_runs"),
        Totals::ByTiles => {
            return engine.with(wgsl!("engine/total_by_tiles")).with(wgsl!("engine/stage"));
        }
    };
    let items = shape.items * shape.rounds;
    let engine =
        engine.with(total).with(wgsl!("engine/join_items")).with_constant("BLOCK_ITEMS", items);
    match has_quads {
        true => engine.with(wgsl!("engine/join_quads")).with_constant("BLOCK_QUADS", items / 4),
        false => engine.with(wgsl!("engine/no_quads")),
    }
}

/// Adds the entry point `emit_spans` and, where it is safe and pays, `single_pass`.
pub(super) fn emitting(
    tuning: &Tuning,
    program: Program,
    shape: Shape,
    item_size: u32,
    source: Source,
) -> Variant {
    let program = program.with(wgsl!("engine/emit"));
    // The fallback reads other workgroups' input, which in place they may be overwriting.
    let tree_bytes = shape.carry_words * 8;
    let block_bytes = shape.block() * item_size;
    if !shape.subgroups || source == Source::InPlace || tree_bytes * 128 > block_bytes.max(4096) {
        return Variant::new(program, shape);
    }
    // One thread for each sibling on each of the four levels.
    let fan = (shape.threads / 4).min(32);
    let look_ahead = tuning.look_ahead_bytes / block_bytes;
    let program = program
        .with(wgsl!("engine/tree"))
        .with_constant("FAN_BITS", fan.ilog2())
        .with_constant("LOOK_AHEAD", look_ahead)
        .with_constant("TICKETS", tuning.tickets.into())
        .with_constant("SPINS", tuning.spins);
    let single_pass = Some(SinglePass { look_ahead, fan, carry_words: shape.carry_words });
    Variant { single_pass, ..Variant::new(program, shape) }
}
