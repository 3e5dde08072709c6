//! Reductions and scans: plain, by key and by segment.

use super::Variant;
use super::engine::{Source, Totals, emitting, totalling};
use super::shape::{Shape, items_of_size};
use crate::library::wgsl;
use crate::operation::Fold;
use crate::tuning::RESIDENT_BYTES;
use crate::types::Type;
use crate::{Program, Tuning};

/// What the engine carries for a fold.
#[derive(Clone, Copy, PartialEq)]
enum Carry {
    Plain,
    Segmented,
}

impl Carry {
    /// Its words when it is published, and its bytes in workgroup memory.
    fn extent(self, fold: &Fold) -> (u32, u32) {
        let value = &fold.operator.tally();
        match self {
            Self::Plain => (value.words(), value.size),
            Self::Segmented => (value.words() + 1, value.size.max(4) + value.align.max(4)),
        }
    }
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
    let fold = &fold.unsegmented();
    let (tuning, value) = (&tuning.for_reduction(), &fold.operator.tally());
    let has_quads = fold.item.size == 4 && value.size <= 16;
    let totals = Totals::of(fold, has_quads);
    let shape = if totals == Totals::ByTiles {
        staged_shape(&tuning.for_scan(value.size, false), fold, Carry::Plain)
    } else {
        let items = items_of_size(tuning.stream_items, fold.item.size.max(value.size / 4));
        let items = if has_quads { items.next_multiple_of(4) } else { items };
        fitted(tuning, value.words(), value.size, 0, |threads| Shape::single(threads, items))
    };
    let program = folding(fold, Carry::Plain, Source::Separate, shape)
        .with_all(chunked(fold))
        .with(wgsl!("primitives/reduce"))
        .with_all(totalling(shape, totals, has_quads));
    Variant {
        has_quads,
        relayed_words: fold.operator.relayed_words(),
        ..Variant::new(program, shape)
    }
}

/// Entry points `total_spans`, `emit_spans` and maybe `single_pass`, as in all the variants below.
pub fn scan(tuning: &Tuning, fold: &Fold, source: Source) -> Variant {
    let own = chunked(fold).with(wgsl!("primitives/scan"));
    let variant = scanning(tuning, &fold.unsegmented(), Carry::Plain, source, own);
    Variant { relayed_words: fold.operator.relayed_words(), ..variant }
}

/// The source of an input that may come in chunks.
fn chunked(fold: &Fold) -> Program {
    let relay = match fold.operator.relayed_words() {
        None => wgsl!("input/relay_stored"),
        Some(_) => wgsl!("input/relay_exact"),
    };
    Program::new(wgsl!("input/chunk")).with(wgsl!("input/values")).with(relay)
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

fn scanning(tuning: &Tuning, fold: &Fold, carry: Carry, source: Source, own: Program) -> Variant {
    let totals = if carry == Carry::Plain { Totals::of(fold, false) } else { Totals::ByTiles };
    let tuning = &tuning.for_scan(carry.extent(fold).1, totals == Totals::ByTiles);
    let shape = staged_shape(tuning, fold, carry);
    let program = own
        .with_all(folding(fold, carry, source, shape))
        .with(wgsl!("engine/stage"))
        .with(wgsl!("engine/scan_tile"))
        .with_all(totalling(shape, totals, false));
    emitting(tuning, program, shape, fold.item.size, source)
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

/// The shape of a tile that passes through workgroup memory.
fn staged_shape(tuning: &Tuning, fold: &Fold, carry: Carry) -> Shape {
    let (words, size) = carry.extent(fold);
    // A large item that maps to a small value is limited by registers, and not by the stage.
    let size_in_registers = size.max(fold.item.size / 4);
    let items = (items_of_size(tuning.scan_items, size_in_registers) - 1) | 1;
    fitted(tuning, words, size, items, |threads| Shape {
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
        if threads == 16 || cells * carry_size + SLACK <= tuning.workgroup_bytes.min(RESIDENT_BYTES)
        {
            return shape;
        }
        threads /= 2;
    }
}
