//! The folds whose tiles pass through workgroup memory.

use lanework_shaders::authoring::{ElementType, Tuning};

use super::{Fold, LOOK_AHEAD_BYTES, ROUNDS, SCAN_ITEMS, Totals, emitting, spans, totalling};
use crate::variant::{MOST_UNROLLED_WORDS, RESIDENT_BYTES, items_of_size, threads};
use crate::{Shape, Variant};

/// Where a scan reads from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Its own input binding.
    Separate,
    /// Its output.
    InPlace,
}

/// What the engine carries for a fold.
#[derive(Clone, Copy, PartialEq)]
pub enum Carry {
    Plain,
    Segmented,
}

impl Carry {
    /// Its words when it is published, and its bytes in workgroup memory.
    fn extent(self, fold: &Fold) -> (u32, u32) {
        let tally = fold.operation.tally();
        match self {
            Self::Plain => (tally.words(), tally.size()),
            Self::Segmented => (tally.words() + 1, tally.size().max(4) + tally.align().max(4)),
        }
    }
}

impl Totals {
    pub(crate) fn of(tuning: &Tuning, fold: &Fold, carry: Carry, has_quads: bool) -> Self {
        match carry {
            _ if tuning.has_slow_compiler && carry.extent(fold).0 > MOST_UNROLLED_WORDS => {
                Self::InTurn
            }
            Carry::Plain if fold.operation.commutes() => Self::InAnyOrder,
            Carry::Plain if has_quads || fold.item.size() >= 16 => Self::ByRuns,
            _ => Self::ByTiles,
        }
    }
}

/// A fold, and how it is scanned.
pub struct Staged<'a> {
    pub fold: &'a Fold,
    pub key: Option<&'a ElementType>,
    pub carry: Carry,
    pub source: Source,
}

impl Staged<'_> {
    /// The scan in the file at `path`.
    pub fn variant(&self, tuning: &Tuning, path: &str) -> Variant {
        let Self { fold, key, carry, source } = *self;
        let (totals, size) = (Totals::of(tuning, fold, carry, false), carry.extent(fold).1);
        let shape = self.shape(tuning, totals, totals == Totals::ByTiles);
        let hooks = (fold.program(key).with_all(totalling(shape, totals, false)))
            .with_flag("IN_PLACE", source == Source::InPlace);

        let is_slow_to_total = size > 8 || (size == 4 && totals == Totals::ByTiles);
        let ahead = tuning.get(&LOOK_AHEAD_BYTES);
        let ahead = ahead + if is_slow_to_total { ahead / 3 } else { 0 };
        // The fallback reads other workgroups' input, which in place they may be overwriting.
        let ahead = (source == Source::Separate && totals != Totals::InTurn).then_some(ahead);
        emitting(tuning, (path, hooks), shape, (fold.item.size(), ahead))
    }

    /// `stages_twice` if a tile is staged to be totalled as well as to be emitted.
    pub fn shape(&self, tuning: &Tuning, totals: Totals, stages_twice: bool) -> Shape {
        let (words, size) = self.carry.extent(self.fold);
        let (threads, items, rounds) =
            (threads(tuning), tuning.get(&SCAN_ITEMS), tuning.get(&ROUNDS));
        // Each tile costs a workgroup scan of every word, so wide values go in longer runs on fewer threads.
        let (threads, items, rounds) = match size {
            _ if totals == Totals::InTurn => (threads.min(32), 1, rounds),
            4 if threads == 256 && stages_twice => (threads, items, rounds + 1),
            8 if threads == 256 && stages_twice => (128, items * 3 / 2 + 1, 3 * rounds),
            12..=32 if threads == 256 => (128, 2 * items, rounds + 1),
            _ => (threads, items, rounds),
        };
        // A large item that maps to a small value is limited by registers, and not by the stage.
        let items = (items_of_size(items, size.max(self.fold.item.size() / 4)) - 1) | 1;
        let mut shape = fitted(tuning, (threads, items), (words, size), items);
        shape.rounds = rounds;
        if totals == Totals::InTurn {
            // Each workgroup then joins the spans before it one by one.
            shape.spans = shape.spans.min(256);
        }
        shape
    }
}

/// The shape with the most threads whose scan and `staged_items` fit workgroup memory.
pub fn fitted(
    tuning: &Tuning,
    (mut threads, items): (u32, u32),
    (carry_words, carry_size): (u32, u32),
    staged_items: u32,
) -> Shape {
    // Each workgroup variable is rounded up to 16 bytes, and the tree has two small ones.
    const SLACK: u32 = 64;
    loop {
        let mut shape = Shape::carrying(tuning, threads, items, carry_words);
        let cells = shape.scan_cells() + threads * staged_items + 1;
        if threads == 16 || cells * carry_size + SLACK <= tuning.workgroup_bytes.min(RESIDENT_BYTES)
        {
            shape.spans = spans(tuning);
            return shape;
        }
        threads /= 2;
    }
}
