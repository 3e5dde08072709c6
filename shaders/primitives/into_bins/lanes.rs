//! Generates what the modules of cells.wgsl do with a tally.

use std::collections::BTreeSet;

use lanework_shaders::authoring::{Arithmetic, Operation, ScalarType};
use lanework_shaders::{Fragment, Program};

use crate::engine::{Fold, Operators};
use crate::variant::file;

/// As in exact.wgsl.
const DIGITS: u32 = 10;

/// One number of a tally.
#[derive(Clone, Copy)]
enum Lane {
    /// With the function that takes it.
    Single(&'static str),
    WideSum,
    ExactSum,
}

impl Lane {
    /// With how many an operation has, or `None` if no atomic can take them.
    fn of(operation: &Operation, is_repeatable: bool) -> Option<(Self, u32)> {
        let (scalar, words) = (operation.operand().scalar()?, operation.tally().words());
        let lane = match (operation.arithmetic()?, scalar) {
            (Arithmetic::Or, _) => Self::Single("or_word"),
            (Arithmetic::Xor, _) => Self::Single("xor_word"),
            (Arithmetic::Add, ScalarType::U64 | ScalarType::I64) => {
                return Some((Self::WideSum, 1));
            }
            _ if scalar.size() > 4 => return None,
            (Arithmetic::Add, _) if !scalar.is_float() => Self::Single("add_word"),
            (Arithmetic::Add, _) if is_repeatable => Self::ExactSum,
            (Arithmetic::Add, _) => Self::Single("add_rounding"),
            (Arithmetic::UnsignedMax, _) => Self::Single("raise_word"),
            _ => return None,
        };
        Some((lane, words))
    }

    /// What merges each of its cells with another's, and how many digits lie above that cell.
    fn merges(self) -> Vec<(&'static str, u32)> {
        let digits = |count: u32| (0..count).rev().map(|above| ("add_to_digits", above));
        match self {
            Self::Single(function) => vec![(function, 0)],
            Self::WideSum => digits(2).collect(),
            Self::ExactSum => digits(DIGITS).chain([("or_word", 0)]).collect(),
        }
    }
}

pub(super) struct Lanes(Vec<Lane>);

impl Lanes {
    /// `None` unless atomics can take every one.
    pub fn of(fold: &Fold) -> Option<Self> {
        Self::within(fold, true).map(Self)
    }

    fn within(fold: &Fold, is_repeatable: bool) -> Option<Vec<Lane>> {
        let is_repeatable = is_repeatable && fold.is_repeatable;
        match &fold.operators {
            Operators::One(_, it) => {
                Lane::of(it, is_repeatable).map(|(lane, count)| vec![lane; count as usize])
            }
            Operators::Several(parts, _) => {
                let lanes = parts.iter().map(|part| Self::within(part, is_repeatable));
                lanes.collect::<Option<Vec<_>>>().map(|lanes| lanes.concat())
            }
        }
    }

    /// The cells of a total.
    pub fn stride(&self) -> u32 {
        self.0.iter().map(|lane| lane.merges().len() as u32).sum::<u32>() | 1
    }

    /// One with so many cells in workgroup memory, or with 0, in storage.
    pub fn module(&self, local_cells: u32) -> Program {
        let (mut adds, mut reads, mut cells) = (String::new(), Vec::new(), Vec::new());
        for lane in &self.0 {
            let (at, word) = (format!("at + {}u", cells.len()), format!("words[{}]", reads.len()));
            match lane {
                Lane::Single(function) => {
                    adds += &format!("    if {word} != 0u {{ {function}({at}, {word}); }}\n");
                    reads.push(format!("cell_at({at})"));
                }
                Lane::WideSum => {
                    adds +=
                        &format!("    add_wide({at}, vec2({word}, words[{}]));\n", reads.len() + 1);
                    reads.extend(["x", "y"].map(|half| format!("wide_at({at}).{half}")));
                }
                Lane::ExactSum => {
                    adds += &format!("    add_exactly({at}, {word});\n");
                    reads.push(format!("exact_at({at})"));
                }
            }
            cells.extend(lane.merges());
        }
        // One case for each function, since FXC is slow over many copies of one.
        let functions = BTreeSet::from_iter(cells.iter().map(|(function, _)| *function));
        let case = |function: &str| {
            let own = (0..cells.len())
                .filter(|&cell| cells[cell].0 == function)
                .map(|cell| format!("{cell}u"));
            let last = if function == "add_to_digits" { " at + DIGITS_ABOVE[cell]," } else { "" };
            format!(
                "        case {}: {{ {function}(at,{last} word); }}\n",
                Vec::from_iter(own).join(", ")
            )
        };
        let (cases, above) = (
            String::from_iter(functions.into_iter().map(case)),
            cells.iter().map(|(_, above)| format!("{above}u")),
        );
        let (words, reads, above) = (
            format!("array<u32, {}>", reads.len()),
            reads.join(", "),
            Vec::from_iter(above).join(", "),
        );
        let text = format!(
            "const DIGITS_ABOVE = array({above});
fn add_tally(at: u32, words: {words}) {{\n{adds}}}
fn tally_at(at: u32) -> {words} {{ return {words}({reads}); }}
fn merge_cell(at: u32, cell: u32, word: u32) {{
    switch select(cell, 0xffffffffu, word == 0u) {{\n{cases}        default: {{}}\n    }}\n}}"
        );
        file("into_bins/cells")
            .with(Fragment::new("<lanes>", &text))
            .with_constant("LOCAL_CELLS", local_cells)
    }
}
