//! Joins fragments of WGSL into one module.
//!
//! WGSL declarations may come in any order, so a program is specialised by adding fragments and
//! never by replacing text. Beyond joining, the linker hoists directives, supplies the helpers and
//! accessors that a program names, takes built-ins out of structs, and unrolls marked loops.

mod accessors;
mod entry;
mod helpers;
mod limits;
mod linked;
mod outline;
pub(crate) mod token;
mod unroll;

pub use accessors::{
    Accessors, CALL_VARIABLE, COUNTED_MEMBER, FIRST_LENGTH_WORD, LENGTHS_VARIABLE,
};
pub use linked::{COLLECTIVE_SCAN, Diagnostic, Linked};

pub(crate) use unroll::{KEEP_LOOPS, SHORT_CODE};

use crate::{Fragment, Program};
use outline::Outline;
use unroll::Unroller;

/// What linking needs to know about where a program will run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// Per-call data goes in immediates, and not in a uniform buffer.
    pub immediates: bool,
    /// The WGSL front end is naga 30, which has no `enable wgpu_f64`.
    pub naga30: bool,
}

impl Program {
    /// Links the fragments into the text of one module.
    #[doc(hidden)]
    pub fn link(&self, target: Target) -> Result<Linked, Diagnostic> {
        let mut fragments = self.fragments().to_vec();
        let mut outline = Outline::default();
        for fragment in &fragments {
            outline.add(fragment)?;
        }
        if let Some(portable) = helpers::with_suitable_collectives(self, &outline) {
            return portable.link(target);
        }
        for helper in helpers::wanted_by(&outline) {
            outline.add(&helper)?;
            fragments.push(helper);
        }
        let accessors = Accessors::wanted_by(&outline);
        if let Some(definitions) = accessors.define(target) {
            outline.add(&definitions)?;
            fragments.push(definitions);
        }

        let mut linked = Linked::new(&outline, accessors, target);
        let mut unroller = Unroller::new(&outline, &mut linked);
        for fragment in &fragments {
            unroller.emit(fragment, &entry::with_direct_builtins(fragment.text(), &outline))?;
        }
        Ok(linked)
    }
}

#[cfg(test)]
mod tests;
