//! The primitives that run on the engine in `wgsl/engine`.

use super::Variant;
use super::shape::{Shape, items_of_size};
use crate::library::wgsl;
use crate::operation::Fold;
use crate::types::Type;
use crate::{Fragment, Program, Tuning};

/// Where a scan reads from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Its own input binding.
    Separate,
    /// Its output.
    InPlace,
}

/// How compaction decides what to keep.
#[derive(Clone, Debug)]
pub enum Selection {
    /// By the user's `fn keep(item: Item, index: u32) -> bool`.
    Predicate(Fragment),
    /// By a word for each item.
    Flags,
    /// By a bit for each item.
    Mask,
    /// The first of each run of equal items.
    Distinct,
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

/// What the engine carries for a fold.
#[derive(Clone, Copy, PartialEq)]
enum Carry {
    Plain,
    Segmented,
}

/// How a workgroup totals its blocks: the fragments `engine/total_*.wgsl`.
#[derive(Clone, Copy, PartialEq)]
enum Totals {
    AnyOrder,
    ByRuns,
    ByTiles,
}

impl Totals {
    fn of(fold: &Fold, has_quads: bool) -> Self {
        match fold.operator.commutes() {
            true => Self::AnyOrder,
            false if has_quads || fold.item.size >= 16 => Self::ByRuns,
            false => Self::ByTiles,
        }
    }
}

/// Entry points `total_spans` and `finish_reduce`.
pub fn reduce(tuning: &Tuning, fold: &Fold) -> Variant {
    let value = &fold.operator.value;
    let has_quads = fold.item.size == 4 && value.size <= 16;
    let totals = Totals::of(fold, has_quads);
    let shape = if totals == Totals::ByTiles {
        staged_shape(tuning, fold, Carry::Plain)
    } else {
        let items = items_of_size(tuning.stream_items, fold.item.size.max(value.size / 4));
        let items = if has_quads { items.next_multiple_of(4) } else { items };
        fitted(tuning, value.words(), value.size, 0, |threads| Shape::single(threads, items))
    };
    let program = folding(fold, Carry::Plain, Source::Separate, shape)
        .with(wgsl!("input/chunk"))
        .with(wgsl!("input/values"))
        .with(wgsl!("primitives/reduce"))
        .with_all(totalling(tuning, shape, totals, has_quads));
    Variant { has_quads, ..Variant::new(program, shape) }
}

/// Entry points `total_spans`, `emit_spans` and maybe `single_pass`, as in all the variants below.
pub fn scan(tuning: &Tuning, fold: &Fold, source: Source) -> Variant {
    let own = Program::new(wgsl!("input/chunk")).with(wgsl!("input/values"));
    scanning(tuning, fold, Carry::Plain, source, own.with(wgsl!("primitives/scan")))
}

/// A scan that starts afresh wherever the key changes.
pub fn scan_by_key(tuning: &Tuning, key: &Type, fold: &Fold, source: Source) -> Variant {
    let own = key.declare("Key").with(wgsl!("input/keyed")).with(wgsl!("primitives/scan_by_key"));
    scanning(tuning, fold, Carry::Segmented, source, own)
}

/// The total of each run of equal keys.
pub fn reduce_by_key(tuning: &Tuning, key: &Type, fold: &Fold) -> Variant {
    let own = key.declare("Key").with(wgsl!("input/keyed")).with(wgsl!("primitives/reduce_by_key"));
    scanning(tuning, fold, Carry::Segmented, Source::Separate, own)
}

/// A scan of each segment.
pub fn segmented_scan(tuning: &Tuning, fold: &Fold, source: Source) -> Variant {
    let own = Program::new(wgsl!("input/marked")).with(wgsl!("primitives/segmented_scan"));
    scanning(tuning, fold, Carry::Segmented, source, own)
}

/// The total of each segment.
pub fn segmented_reduce(tuning: &Tuning, fold: &Fold) -> Variant {
    let own = Program::new(wgsl!("input/marked")).with(wgsl!("primitives/segmented_reduce"));
    scanning(tuning, fold, Carry::Segmented, Source::Separate, own)
}

/// Compaction, which writes the kept items or their `indices`.
pub fn compact(tuning: &Tuning, item: &Type, selection: &Selection, indices: bool) -> Variant {
    let items = items_of_size(tuning.stream_items, item.size);
    let shape = Shape::single(tuning.threads, items).carrying(tuning, 1);
    let output = if indices { wgsl!("select/keep_indices") } else { wgsl!("select/keep_values") };
    let own =
        Program::new(wgsl!("collectives/count")).with(output).with(wgsl!("primitives/compact"));
    selecting(tuning, item, selection, shape, own)
}

/// Run-length encoding.
pub fn run_length(tuning: &Tuning, item: &Type) -> Variant {
    // The heads of a tile are staged, as a scan's items are.
    let items = items_of_size(tuning.scan_items.min(16), item.size);
    let shape = Shape { rounds: tuning.rounds, ..Shape::single(tuning.threads, items) };
    let own = Program::new(wgsl!("primitives/run_length"));
    selecting(tuning, item, &Selection::Distinct, shape.carrying(tuning, 2), own)
}

fn selecting(
    tuning: &Tuning,
    item: &Type,
    selection: &Selection,
    shape: Shape,
    own: Program,
) -> Variant {
    let selection = match selection {
        Selection::Predicate(keep) => Program::new(wgsl!("select/predicate")).with(keep.clone()),
        Selection::Flags => Program::new(wgsl!("select/flags")),
        Selection::Mask => Program::new(wgsl!("select/mask")),
        Selection::Distinct => Program::new(wgsl!("select/distinct")),
    };
    let program = own
        .with_all(item.declare("Item"))
        .with_all(selection)
        .with(wgsl!("input/separate"))
        .with(wgsl!("input/chunk"))
        .with(wgsl!("input/selected"))
        .with(wgsl!("engine/select_tile"))
        .with_all(shape.collectives())
        .with_all(shape.ranking())
        .with_all(totalling(tuning, shape, Totals::AnyOrder, false));
    // A selection writes less than a scan, which leaves room in the cache to look further ahead.
    let mut tuning = tuning.clone();
    tuning.look_ahead_bytes += tuning.look_ahead_bytes / 2;
    emitting(&tuning, program, shape, item.size, Source::Separate)
}

fn scanning(tuning: &Tuning, fold: &Fold, carry: Carry, source: Source, own: Program) -> Variant {
    let shape = staged_shape(tuning, fold, carry);
    let totals = if carry == Carry::Plain { Totals::of(fold, false) } else { Totals::ByTiles };
    let program = own
        .with_all(folding(fold, carry, source, shape))
        .with(wgsl!("engine/stage"))
        .with(wgsl!("engine/scan_tile"))
        .with_all(totalling(tuning, shape, totals, false));
    // Wide values take longer to total and to publish.
    let mut tuning = tuning.clone();
    tuning.look_ahead_bytes += if shape.carry_words > 2 { tuning.look_ahead_bytes / 3 } else { 0 };
    emitting(&tuning, program, shape, fold.item.size, source)
}

fn folding(fold: &Fold, carry: Carry, source: Source, shape: Shape) -> Program {
    let carry = match carry {
        Carry::Plain => wgsl!("collectives/plain"),
        Carry::Segmented => wgsl!("collectives/segmented"),
    };
    let input = match source {
        Source::Separate => wgsl!("input/separate"),
        Source::InPlace => wgsl!("input/in_place"),
    };
    fold.program().with(carry).with(input).with_all(shape.collectives())
}

fn totalling(tuning: &Tuning, shape: Shape, totals: Totals, has_quads: bool) -> Program {
    let spans_at_once = tuning.spans.div_ceil(shape.threads).min(8u32.div_ceil(shape.carry_words));
    let engine = Program::new(wgsl!("engine/tiles"))
        .with(wgsl!("engine/spans"))
        .with_constant("SPANS", tuning.spans)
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

fn emitting(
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

/// The shape of a tile that passes through workgroup memory.
fn staged_shape(tuning: &Tuning, fold: &Fold, carry: Carry) -> Shape {
    let value = &fold.operator.value;
    let (words, size) = match carry {
        Carry::Plain => (value.words(), value.size),
        Carry::Segmented => (value.words() + 1, value.size.max(4) + value.align.max(4)),
    };
    // A large item that maps to a small value is limited by registers, and not by the stage.
    let size_in_registers = size.max(fold.item.size / 4);
    // Each tile costs a workgroup scan of every word, so wide values go in longer runs on fewer threads.
    let mut tuning = tuning.clone();
    if (12..=32).contains(&size) && tuning.threads == 256 {
        (tuning.threads, tuning.scan_items) = (128, 2 * tuning.scan_items);
        tuning.rounds += 1;
    }
    let items = (items_of_size(tuning.scan_items, size_in_registers) - 1) | 1;
    fitted(&tuning, words, size, items, |threads| Shape {
        rounds: tuning.rounds,
        ..Shape::single(threads, items)
    })
}

/// The shape with the most threads whose collectives and `staged_items` fit workgroup memory.
fn fitted(
    tuning: &Tuning,
    carry_words: u32,
    carry_size: u32,
    staged_items: u32,
    with_threads: impl Fn(u32) -> Shape,
) -> Shape {
    // Each workgroup variable is rounded up to 16 bytes, and the tree has two small ones.
    const SLACK: u32 = 64;
    let mut threads = tuning.threads;
    loop {
        let shape = with_threads(threads).carrying(tuning, carry_words);
        let cells = shape.collective_cells() + threads * staged_items + 1;
        // More than 16 KiB would leave too few workgroups resident, even where it is allowed.
        if threads == 16 || cells * carry_size + SLACK <= tuning.workgroup_bytes.min(16 << 10) {
            return shape;
        }
        threads /= 2;
    }
}
