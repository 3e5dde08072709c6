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
    /// By a flag for each.
    Flags(Flagging),
}

/// What an input's flags are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flagging {
    /// A word each.
    Words,
    /// A byte each.
    Bytes,
    /// A bit each, in words.
    Mask,
    /// A bit each, in a bitmap of those that are not null.
    Validity,
}

impl Flagging {
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::Words => 32,
            Self::Bytes => 8,
            Self::Mask | Self::Validity => 1,
        }
    }
}

impl Filter {
    /// The kind of its flags.
    pub fn flagging(&self) -> Option<Flagging> {
        if let Self::Flags(flagging) = self { Some(*flagging) } else { None }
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
            .with_flag("KEEPS_BY_FLAGS", self.flagging().is_some())
    }
}

/// `program` with the module `flags`, if any filter in it has some.
pub(crate) fn with_flags(program: Program, flagging: Option<Flagging>) -> Program {
    flagging.into_iter().fold(program, |all, it| {
        all.with_module("flags", column_of_bits(it.bits(), 98, Access::Read))
    })
}
