use lanework_shaders::Program;
use lanework_shaders::authoring::{Operation, Tuning};

use crate::Variant;
use crate::engine::Fold;

/// Every mode of every primitive under one tuning, for the validator and the compilers' checks.
#[derive(Debug)]
pub struct Survey<'a> {
    /// The device.
    pub tuning: &'a Tuning,
    /// An operator on an element of each size class.
    pub operations: &'a [Operation],
    /// Each under a name that begins with its primitive's.
    pub programs: Vec<(String, Program)>,
}

impl Survey<'_> {
    pub(crate) fn add(&mut self, name: impl Into<String>, variant: Variant) {
        self.programs.extend(variant.programs(name));
    }

    /// Adds a variant for the first operation, where the size of the element changes nothing new.
    pub(crate) fn add_first(&mut self, name: &str, variant: impl Fn(&Tuning, &Fold) -> Variant) {
        self.add(name, variant(self.tuning, &Fold::of(self.operations[0].clone())));
    }

    /// Adds a variant for each operation.
    pub(crate) fn add_each(&mut self, name: &str, variant: impl Fn(&Tuning, &Fold) -> Variant) {
        for operation in self.operations {
            let name = format!("{name}, {}", operation.operand().name());
            self.add(name, variant(self.tuning, &Fold::of(operation.clone())));
        }
    }
}
