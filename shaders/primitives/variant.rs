//! What every recipe gives.

use lanework_shaders::Program;
use lanework_shaders::authoring::{DeviceClass, ElementType, Knob, Tuning, Unrolling, Workgroup};

use crate::SHADERS;
use crate::engine::SinglePass;
use crate::table::Reading;

/// Threads in a workgroup, where the device and the element allow as many.
pub const THREADS: Knob =
    Knob::new("threads", 256, |n| n.is_power_of_two() && (16..=256).contains(&n))
        .on(DeviceClass::Cpu, 128);

/// Workgroup memory past this leaves too few workgroups resident, even where it is allowed.
pub const RESIDENT_BYTES: u32 = 16 << 10;
/// The loops that join a larger carry stay rolled, or compiling them takes seconds.
const MOST_UNROLLED_WORDS: u32 = 5;

/// A primitive's program, with what the host needs to size its grids and scratch.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The WGSL.
    pub program: Program,
    /// How work is dealt to workgroups.
    pub shape: Shape,
    /// Set if the program has the entry point `single_pass`.
    pub single_pass: Option<SinglePass>,
    /// Beside a single pass, the variant that has `total_spans` and `emit_spans`.
    pub two_passes: Option<Box<Variant>>,
    /// Whether it also binds its input as `quads`.
    pub has_quads: bool,
    /// If it binds `relayed`, the words of that for each chunk.
    pub relayed_words: Option<u32>,
    /// How it takes a table.
    pub reading: Reading,
}

impl Variant {
    /// The file at `path`, with `hooks` and the constants of `shape`.
    pub(crate) fn new(path: &str, hooks: Program, shape: Shape) -> Self {
        let program = (file(path).with_all(hooks))
            .with_constant("ITEMS", shape.items)
            .with_constant("ROUNDS", shape.rounds)
            .with_all(shape.workgroup.program())
            .with_unrolling(shape.unrolling);
        let reading = Reading::default();
        Self {
            program,
            shape,
            single_pass: None,
            two_passes: None,
            has_quads: false,
            relayed_words: None,
            reading,
        }
    }

    /// Each of its programs, under a name that begins with `name`.
    pub fn programs(self, name: impl Into<String>) -> impl Iterator<Item = (String, Program)> {
        let name = name.into();
        let two_passes = self.two_passes.map(|it| (format!("{name}, in two passes"), it.program));
        std::iter::once((name, self.program)).chain(two_passes)
    }

    /// Links `module` into each of its programs.
    pub(crate) fn with_module(self, name: &str, module: Program) -> Self {
        let two_passes = self.two_passes.map(|it| Box::new(it.with_module(name, module.clone())));
        Self { program: self.program.with_module(name, module), two_passes, ..self }
    }
}

pub(crate) fn file(path: &str) -> Program {
    Program::new(SHADERS.file(path).expect("the package lists each of its files").clone())
}

/// How a variant deals its input to workgroups.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Items that a thread holds at a time.
    pub items: u32,
    /// Tiles in a block.
    pub rounds: u32,
    /// The size of what is carried from tile to tile.
    pub carry_words: u32,
    /// The most workgroups that total the input.
    pub spans: u32,
    pub(crate) workgroup: Workgroup,
    unrolling: Unrolling,
}

impl Shape {
    /// One tile a workgroup, with nothing carried.
    pub(crate) fn plain(tuning: &Tuning, items: u32) -> Self {
        Self::carrying(tuning, threads(tuning), items, 1).without_subgroups()
    }

    /// The same, for a kernel that has no collective.
    pub(crate) fn without_subgroups(self) -> Self {
        Self { workgroup: self.workgroup.without_subgroups(), ..self }
    }

    pub(crate) fn with_rounds(self, rounds: u32) -> Self {
        Self { rounds, ..self }
    }

    /// One tile a workgroup, with the collectives that suit a carry of this size.
    pub(crate) fn carrying(tuning: &Tuning, threads: u32, items: u32, carry_words: u32) -> Self {
        let workgroup = Workgroup::new(tuning, threads).expect("the knob's values are all sound");
        let workgroup =
            if workgroup.shuffles(carry_words) { workgroup } else { workgroup.without_subgroups() };
        // FXC unrolls such loops anyway, and far more slowly than the linker.
        let keeps_loops = carry_words > MOST_UNROLLED_WORDS && !tuning.has_slow_compiler;
        let unrolling = if keeps_loops { Unrolling::Needed } else { Unrolling::All };
        Self { items, rounds: 1, carry_words, spans: 1, workgroup, unrolling }
    }

    /// Threads in a workgroup.
    pub fn threads(&self) -> u32 {
        self.workgroup.threads()
    }

    /// The items that a workgroup holds at a time.
    pub fn tile(&self) -> u32 {
        self.threads() * self.items
    }

    /// The items that a workgroup takes together.
    pub fn block(&self) -> u32 {
        self.tile() * self.rounds
    }

    /// How many carries the workgroup's scan keeps in workgroup memory.
    pub(crate) fn scan_cells(&self) -> u32 {
        self.workgroup.scan_cells(self.carry_words)
    }
}

pub fn threads(tuning: &Tuning) -> u32 {
    tuning.get(&THREADS).min(1 << tuning.most_threads.max(16).ilog2())
}

/// The bytes that one takes in workgroup memory, where a narrow integer has a word and a 3-vector its padding.
pub fn held_size(element: &ElementType) -> u32 {
    element.wgsl_size().next_multiple_of(element.align())
}

/// `items` scaled down so that a thread holds as many bytes as it would of 4-byte elements.
pub fn items_of_size(items: u32, size: u32) -> u32 {
    (items * 4).div_ceil(size.max(4))
}
