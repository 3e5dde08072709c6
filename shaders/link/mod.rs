//! Joins fragments of WGSL into one module.
//!
//! WGSL declarations may come in any order, so a program is specialised by adding fragments and
//! never by replacing text. The linker does three things beyond joining: it hoists directives, it
//! unrolls loops marked `/* @unroll */`, and it defines the accessors that a program calls.

mod accessors;
mod linked;
mod outline;
pub(crate) mod token;
mod unroll;

pub use accessors::{
    Accessors, CALL_VARIABLE, COUNTED_MEMBER, FIRST_LENGTH_WORD, LENGTHS_VARIABLE,
};
pub use linked::{Diagnostic, Linked};

pub(crate) use unroll::KEEP_LOOPS;

use crate::library::wgsl;
use crate::{Fragment, Program};
use outline::Outline;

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
        for helper in helpers(&outline) {
            outline.add(&helper)?;
            fragments.push(helper);
        }
        let accessors = Accessors::wanted_by(&outline);
        if let Some(definitions) = accessors.define(target) {
            outline.add(&definitions)?;
            fragments.push(definitions);
        }

        let mut linked = Linked::new(&outline, accessors, target);
        for fragment in &fragments {
            unroll::emit(fragment, &outline, &mut linked)?;
        }
        Ok(linked)
    }
}

/// The library fragments that a program gets by naming something in them.
fn helpers(outline: &Outline) -> Vec<Fragment> {
    let offered = [
        (["Workgroup", "workgroup_index"], wgsl!("dispatch/workgroup")),
        (["Invocation", "thread_index"], wgsl!("dispatch/invocation")),
        (["f64_to_words", "f64_from_words"], wgsl!("scalars/f64_bits")),
    ];
    let is_wanted = |names: &[&str]| {
        names.iter().any(|name| outline.mentions(name))
            && !names.iter().any(|name| outline.declares(name))
    };
    offered.into_iter().filter(|(names, _)| is_wanted(names)).map(|(_, helper)| helper).collect()
}

#[cfg(test)]
mod tests;
