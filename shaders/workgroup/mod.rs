//! Linking the collectives, whose WGSL is in this folder.

use crate::authoring::{Operation, Tuning, Unrolling};
use crate::program::Role;
use crate::{CodePath, Fragment, Program, library};

/// Past this, shuffling a carry word by word is slower than passing it through workgroup memory.
const MOST_SHUFFLED_WORDS: u32 = 9;

/// A workgroup of one dimension, and whether its collectives use subgroups.
///
/// Its [`program`](Self::program) has the module `workgroup`, whose first three are in the prelude too:
///
/// ```wgsl
/// const THREADS: u32;
/// struct Thread;                            // take one as a parameter of your entry point
/// fn thread_rank(thread: Thread) -> u32;    // the order of collectives, so index your data by it
///
/// const HAS_SUBGROUPS: bool;                // then `Thread` has `subgroup`, `subgroups` and `lane`
/// fn lane_count(thread: Thread) -> u32;     // only then
/// const FIXED_LANES: u32;                   // the same if it is known, and otherwise 0
/// ```
///
/// With that, a program can link any number of [collectives](Self::collective). Or it can import
/// `lanework::workgroup::scan::{scan, reduce}`, and fill the hooks of `lanework::workgroup::carry`.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// let workgroup = Workgroup::new(&Tuning::new(DeviceClass::Gpu, CodePath::Portable), 64).unwrap();
/// let program = workgroup.program().with("@compute @workgroup_size(THREADS) fn main(thread: Thread) {}");
/// assert_eq!(workgroup.threads(), 64);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Workgroup {
    threads: u32,
    has_subgroups: bool,
    fixed_lanes: u32,
    unrolling: Unrolling,
}

impl Workgroup {
    /// `None` unless `threads` is a multiple of 16, from 16 to 1,024.
    pub fn new(tuning: &Tuning, threads: u32) -> Option<Self> {
        (threads.is_multiple_of(16) && (16..=1024).contains(&threads)).then(|| Self {
            threads,
            // Only a power of two is sure to divide into equal subgroups.
            has_subgroups: tuning.path == CodePath::Tuned && threads.is_power_of_two(),
            fixed_lanes: tuning.subgroup_size.filter(|&lanes| lanes <= threads).unwrap_or(0),
            unrolling: if tuning.has_slow_compiler { Unrolling::Needed } else { Unrolling::All },
        })
    }

    /// The same, for a kernel that can do without subgroups.
    pub fn without_subgroups(self) -> Self {
        Self { has_subgroups: false, ..self }
    }

    /// Its `THREADS`.
    pub fn threads(&self) -> u32 {
        self.threads
    }

    /// Whether a scan of a carry of this many words is by subgroups.
    pub fn shuffles(&self, carry_words: u32) -> bool {
        self.has_subgroups && carry_words <= MOST_SHUFFLED_WORDS
    }

    /// How many such carries the scan keeps in workgroup memory.
    pub fn scan_cells(&self, carry_words: u32) -> u32 {
        match (self.shuffles(carry_words), self.fixed_lanes) {
            (false, _) => self.threads / 16 * 17,
            (true, 0) => self.threads / 4,
            (true, lanes) => self.threads / lanes,
        }
    }

    /// A program with the module `workgroup`, to add your WGSL to.
    pub fn program(&self) -> Program {
        let prelude = "import workgroup::{THREADS, Thread, thread_rank};";
        Program::default()
            .with_module("workgroup", self.module())
            .with_prelude(Fragment::generated("<prelude>", prelude))
            .with_unrolling(self.unrolling)
    }

    /// The [`program`](Self::program), with the scan and the reduce of `operation` as the module `name`:
    ///
    /// ```wgsl
    /// fn reduce(thread: Thread, value: Value) -> Value;
    /// fn scan(thread: Thread, value: Value) -> Scanned;    // .before and .total
    /// ```
    ///
    /// It also has the operator's `Operand`, `Value`, `lift`, `identity` and `combine`. Every thread
    /// must make each call, in uniform control flow.
    pub fn collective(&self, name: &str, operation: &Operation) -> Program {
        self.with_collective(name, operation.module()).seeing(operation.value())
    }

    /// One collective, under the names in the prelude, with the user's WGSL among the program's own.
    #[doc(hidden)]
    pub fn sole_collective(&self, operation: &Operation) -> Program {
        let prelude = "import lanework_collective::{
            Operand, Scanned, Value, combine, identity, reduce as workgroup_reduce, scan as workgroup_scan,
        };";
        let program =
            self.with_collective("lanework_collective", operation.module_using("super::super"));
        let own = operation.source().into_iter().chain(operation.value().definition()).cloned();
        own.fold(program, Program::with).with_prelude(Fragment::generated("<prelude>", prelude))
    }

    fn with_collective(&self, name: &str, operator: Program) -> Program {
        let collective = library::program("workgroup/collective").with_module("operator", operator);
        self.program().with_module(name, collective)
    }

    fn module(&self) -> Program {
        let Self { threads, has_subgroups, fixed_lanes, .. } = *self;
        let portable = has_subgroups.then(|| self.without_subgroups().module().into());
        // One fragment links faster than six, and every primitive has this module.
        let constants = format!(
            "const THREADS = {threads}u;
const HAS_SUBGROUPS = {has_subgroups};
const FIXED_LANES = {fixed_lanes}u;
const FIXED_LANE_BITS = {}u;
const FIXED_SUBGROUPS = {}u;
const MOST_SHUFFLED_WORDS = {MOST_SHUFFLED_WORDS}u;",
            fixed_lanes.checked_ilog2().unwrap_or(0),
            threads.checked_div(fixed_lanes).unwrap_or(0),
        );
        let module = library::program("workgroup/thread")
            .with(Fragment::generated("<constants>", &constants));
        Program { role: Role::Workgroup { threads, portable }, ..module }
    }
}
