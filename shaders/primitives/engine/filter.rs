//! Linking filter.wgsl.

use lanework_shaders::{Fragment, Program};

use crate::table::{Access, column_of_bits};

/// Which items are taken, each judged alone.
#[derive(Clone, Debug, Default)]
pub enum Filter {
    /// Every one.
    #[default]
    All,
    /// By the user's expression, or their `keep`.
    Predicate(Fragment),
    /// By a flag of 1, 8 or 32 bits for each.
    Flags(u32),
}

impl Filter {
    /// The size of its flags.
    pub fn flag_bits(&self) -> Option<u32> {
        if let Self::Flags(bits) = self { Some(*bits) } else { None }
    }

    pub(crate) fn predicate(&self) -> Option<&Fragment> {
        if let Self::Predicate(keep) = self { Some(keep) } else { None }
    }

    /// What goes in the user's module.
    pub(crate) fn keep(&self) -> Option<Fragment> {
        self.predicate()
            .map(|keep| keep.or_function("fn keep(item: item::Type, index: u32) -> bool"))
    }

    pub(crate) fn hooks(&self) -> Program {
        (Program::default().with_flag("HAS_FILTER", !matches!(self, Self::All)))
            .with_flag("KEEPS_BY_PREDICATE", self.predicate().is_some())
            .with_flag("KEEPS_BY_FLAGS", self.flag_bits().is_some())
    }
}

/// `program` with the module `flags`, if any filter in it has some of so many `bits`.
pub(crate) fn with_flags(program: Program, bits: Option<u32>) -> Program {
    bits.into_iter()
        .fold(program, |all, bits| all.with_module("flags", column_of_bits(bits, 98, Access::Read)))
}
