//! Joins a program's modules into the text of one WGSL module.
//!
//! `graph` makes an instance of each module, and `resolve` finds what each name means in it.
//! `reach` checks the imports and the hooks, and finds the declarations that are needed.
//! `naming` gives them names that do not clash, and `emit` writes them out.

mod accessors;
mod declaration;
mod diagnostic;
mod emit;
mod entry;
mod evaluate;
mod graph;
mod halves;
mod hooks;
mod linked;
mod naming;
mod parsed;
mod paths;
mod plain;
mod reach;
mod resolve;
mod table;
mod unroll;

pub use accessors::{
    Accessor, AccessorKind, CALL_VARIABLE, COUNTED_MEMBER, GRID_ENTRY_MEMBER, GRID_IS_RESOLVED,
    LENGTHS_VARIABLE,
};
pub use diagnostic::Diagnostic;
pub use linked::{Declared, Linked, Name};
pub use parsed::{Parsed, statements};

use crate::{Fragment, Program};
use emit::Style;
use graph::Graph;

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// What linking needs to know about where a program will run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// Per-call data goes in immediates, and not in a uniform buffer.
    pub immediates: bool,
    /// `num_workgroups` cannot be trusted in an indirect dispatch.
    pub hides_indirect_grids: bool,
}

impl Program {
    /// Links the program for a compiler.
    #[doc(hidden)]
    pub fn link(&self, target: Target) -> Result<Linked> {
        self.link_in(Style::Unrolled, target)
    }

    /// The same program for a reader: with its comments, its aliases and its loops as they were
    /// written, under the names of their files.
    #[doc(hidden)]
    pub fn listing(&self, target: Target) -> Result<String> {
        Ok(self.link_in(Style::Listing, target)?.source().to_owned())
    }

    fn link_in(&self, style: Style, target: Target) -> Result<Linked> {
        let mut graph = Graph::new(self, false)?;
        let mut reached = graph.reach()?;
        if !graph.subgroups_suit(&reached)? {
            graph = Graph::new(self, true)?;
            reached = graph.reach()?;
        }
        emit::write(&mut graph, &reached, style, target)
    }
}

/// The name and line of each declaration in `fragment`, without its hooks and imports.
pub fn declarations_of(fragment: &Fragment) -> Result<Vec<(&str, u32)>> {
    let code = declaration::parsed(fragment)?.items.iter().filter(|item| item.is_code());
    Ok(code.map(|it| (it.name.within(fragment.text()), fragment.line_at(it.name.start))).collect())
}

#[cfg(test)]
mod tests;
