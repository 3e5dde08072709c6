//! Fitting the engine's tiles to registers and workgroup memory.

use lanework_shaders::Program;
use lanework_shaders::authoring::{DeviceClass, Tuning};

use super::{ENGINE_THREADS, Fold, PASS_ITEMS, ROUNDS, SCAN_ITEMS, WIDE_RUN_BYTES, spans};
use crate::Shape;
use crate::variant::{RESIDENT_BYTES, held_size, threads};

/// A longer run leaves too few workgroups resident, once it is staged.
const MOST_RUN_BYTES: u32 = 95;

/// What passes from run to run.
#[derive(Clone, Copy)]
pub(crate) struct Carry {
    /// When it is shuffled or published.
    pub words: u32,
    /// In workgroup memory.
    pub bytes: u32,
    commutes: bool,
}

impl Carry {
    /// One of so many counts.
    pub fn of_counts(words: u32) -> Self {
        Self { words, bytes: 4 * words, commutes: true }
    }

    pub fn of(fold: &Fold) -> Self {
        let tally = fold.tally();
        Self { words: tally.words(), bytes: held_size(&tally), commutes: fold.commutes() }
    }

    /// That of segments.wgsl.
    pub fn of_segments(fold: &Fold) -> Self {
        let tally = fold.tally();
        let bytes = held_size(&tally).max(4) + tally.align().max(4);
        Self { words: tally.words() + 1, bytes, commutes: false }
    }

    /// The odd number of items of `size` in a run, if the carry is wide.
    pub fn wide_run(self, tuning: &Tuning, size: u32) -> Option<u32> {
        (self.words > 4).then(|| odd_at_most(tuning.get(&WIDE_RUN_BYTES) / size))
    }

    /// Whether compiling any other way would take many seconds; see collective.wgsl.
    fn is_joined_in_turn(self, tuning: &Tuning) -> bool {
        match self.words {
            ..=9 => false,
            10..=17 => tuning.class == DeviceClass::Cpu,
            _ => tuning.class == DeviceClass::Cpu || tuning.has_slow_compiler,
        }
    }

    /// The shape with the most of `threads` that fits workgroup memory, of which each takes `bytes`.
    pub fn fitted(self, tuning: &Tuning, (threads, items): (u32, u32), bytes: u32) -> Shape {
        // Each workgroup variable is rounded up to 16 bytes, and the single pass has two small ones.
        const SLACK: u32 = 80;
        let in_turn = self.is_joined_in_turn(tuning);
        let mut threads = if in_turn { threads.min(32) } else { threads };
        loop {
            let mut shape = Shape::carrying(tuning, threads, items, self.words);
            // A stage has one cell more than it has items.
            let cells = 1 + if in_turn { threads + 1 } else { shape.scan_cells() };
            let needed = cells * self.bytes + threads * bytes + SLACK;
            if threads == 16 || needed <= tuning.workgroup_bytes.min(RESIDENT_BYTES) {
                // In turn, each workgroup joins the spans before it one by one.
                shape.spans = spans(tuning).min(if in_turn { 256 } else { u32::MAX });
                return shape;
            }
            threads /= 2;
        }
    }

    /// The engine's constants for it.
    pub fn hooks(self, tuning: &Tuning, shape: Shape) -> Program {
        let at_once = shape.spans.div_ceil(shape.threads()).min(16u32.div_ceil(self.words).min(8));
        Program::default()
            .with_constant("SPANS", shape.spans)
            .with_constant("SPANS_AT_ONCE", at_once)
            .with_flag("IN_ANY_ORDER", self.commutes)
            .with_flag("IN_TURN", self.is_joined_in_turn(tuning))
    }
}

/// What a primitive needs of the engine for each item, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub carry: Carry,
    /// What it reads.
    pub loaded: u32,
    /// What a thread keeps until the tile is emitted.
    pub held: u32,
    /// Workgroup memory.
    pub staged: u32,
}

impl Demand {
    /// Whether the device's collectives are quick enough for a single pass.
    pub fn suits_a_single_pass(self, tuning: &Tuning) -> bool {
        let Carry { words, .. } = self.carry;
        Shape::carrying(tuning, threads(tuning), 1, words).workgroup.shuffles(words)
    }

    /// A thread holds about as many bytes of a block, whatever the size of the items.
    pub fn shape(self, tuning: &Tuning, has_single_pass: bool) -> Shape {
        let (threads, each) = (
            threads(tuning).min(tuning.get(&ENGINE_THREADS)),
            self.held.max(self.loaded / 2).max(4),
        );
        let run_bytes = 4 * tuning.get(if has_single_pass { &PASS_ITEMS } else { &SCAN_ITEMS });
        let (threads, items, rounds) = match self.carry.wide_run(tuning, each.max(self.staged)) {
            Some(items) if items > 1 => {
                ((threads / 2).max(32).min(threads), items, tuning.get(&ROUNDS))
            }
            Some(_) => (threads, 1, 1),
            None => {
                let items =
                    (run_bytes.div_ceil(each) | 1).min(odd_at_most(MOST_RUN_BYTES / self.staged));
                let rounds = (run_bytes * tuning.get(&ROUNDS)).div_ceil(items * each);
                (threads, items, rounds.min(tuning.get(&ROUNDS) + u32::from(has_single_pass)))
            }
        };
        self.carry.fitted(tuning, (threads, items), items * self.staged).with_rounds(rounds)
    }
}

fn odd_at_most(items: u32) -> u32 {
    (items.clamp(1, 27) - 1) | 1
}
