//! Unrolls marked loops.
//!
//! naga guards every loop against running forever, which stops drivers from unrolling it, and an
//! array indexed by a rolled loop lives in memory and not in registers. So
//!
//! ```wgsl
//! /* @unroll */ for (var k = 0u; k < N; k++) { body }
//! ```
//!
//! becomes `{ const k = 0u; body } { const k = 1u; body } ...`. The marker is a comment, so the
//! source means the same without the linker.

use std::fmt::Write;

use super::emit::{Stretch, Style, Writer};
use super::evaluate::Local;
use super::graph::Id;
use super::{Diagnostic, Result};
use crate::program::Unrolling;
use crate::syntax::limits::exceeded;
use crate::syntax::{LocalConstant, MarkedLoop, Span};

const MOST_COPIES: u32 = 1024;
const BOUNDS: &str = "an unrolled loop's bound is a constant expression from 0 to 1024";
const MOST_COPIES_IN_ALL: usize = 131_072;
const MOST_BYTES: usize = 16 << 20;

impl Writer<'_, '_> {
    /// Copies a span of the declaration `id`, with any loops in it.
    pub fn code(&mut self, id: Id, mut span: Span) -> Result<()> {
        let loops = &self.graph.declarations[id].parts()?.loops;
        loop {
            let next = loops.get(loops.partition_point(|it| it.whole.start < span.start));
            let Some(marked) = next.filter(|it| it.whole.end <= span.end) else {
                return self.plain(id, span);
            };
            self.plain(id, Span { end: marked.whole.start, ..span })?;
            span.start = match self.copies_of(id, marked)? {
                Some(copies) => self.unroll(id, marked, copies).map(|()| marked.whole.end)?,
                None => {
                    self.plain(id, Span { end: marked.body.start, ..marked.whole })?;
                    marked.body.start
                }
            };
        }
    }

    /// `None` if the loop stays as it is.
    fn copies_of(&mut self, id: Id, marked: &MarkedLoop) -> Result<Option<u32>> {
        let is_unrolled = match self.graph.unrolling {
            Unrolling::All => true,
            Unrolling::Needed => !marked.is_for_speed,
            Unrolling::None => false,
        };
        let local = |constant: &LocalConstant| match *constant {
            LocalConstant::Declared(statement) => Some(Local::Statement(statement)),
            LocalConstant::Counter(name) => {
                let (_, value) = self.counters.iter().rfind(|(counter, _)| *counter == name)?;
                Some(Local::Counter(name, *value))
            }
        };
        let Some(constants) = &marked.constants else {
            // A variable that hides a module's constant does not keep the program from building.
            let declaration = self.graph.declarations[id];
            let mut hidden = self.graph.named(declaration.module, declaration.text(marked.bound));
            return hidden.next().map(|_| None).ok_or_else(|| self.refusal(id, marked, BOUNDS));
        };
        // A bound cannot be known if it depends on a loop that has stayed rolled.
        let locals: Option<Vec<_>> = constants.iter().map(local).collect();
        let Some(locals) = locals.filter(|_| is_unrolled && self.style == Style::Unrolled) else {
            return Ok(None);
        };
        if let Some(&known) = self.bounds.get(&(id, marked.bound)) {
            return Ok(Some(known));
        }
        let copies = self.graph.count(id, marked.bound, &locals)?.filter(|&it| it <= MOST_COPIES);
        let copies = copies.ok_or_else(|| self.refusal(id, marked, BOUNDS))?;
        if !locals.iter().any(|local| matches!(local, Local::Counter(..))) {
            self.bounds.insert((id, marked.bound), copies);
        }
        Ok(Some(copies))
    }

    fn unroll(&mut self, id: Id, marked: &MarkedLoop, copies: u32) -> Result<()> {
        self.count_copies(id, marked, copies as usize)?;
        let declaration = self.graph.declarations[id];
        let opening = ["{ const ", declaration.text(marked.counter), " = "].concat();
        let is_same_each_time = !shapes_inner_loops(marked, &declaration.parts()?.loops);
        // The body as it was last written, and the copies of the loops in it.
        let mut written: Option<(Stretch, usize)> = None;
        for value in 0..copies {
            self.out += &opening;
            let _ = write!(self.out, "{value}u;");
            match &written {
                Some((body, inner_copies)) if is_same_each_time => {
                    self.count_copies(id, marked, *inner_copies)?;
                    self.repeat(body);
                }
                _ => {
                    let (start, earlier_copies) = (self.place(), self.copies);
                    self.counters.push((marked.counter, value));
                    self.code(id, marked.body)?;
                    self.counters.pop();
                    written = Some((start..self.place(), self.copies - earlier_copies));
                }
            }
            self.out += "}";
            if self.out.len() > MOST_BYTES {
                let message = exceeded(MOST_BYTES >> 20, "MiB once unrolled");
                return Err(self.refusal(id, marked, &message));
            }
        }
        Ok(())
    }

    fn count_copies(&mut self, id: Id, marked: &MarkedLoop, copies: usize) -> Result<()> {
        self.copies += copies;
        if self.copies > MOST_COPIES_IN_ALL {
            let message = exceeded(MOST_COPIES_IN_ALL, "unrolled copies in a program");
            return Err(self.refusal(id, marked, &message));
        }
        Ok(())
    }

    fn refusal(&self, id: Id, marked: &MarkedLoop, message: &str) -> Diagnostic {
        Diagnostic::at(self.graph.declarations[id].fragment, marked.whole.start, message)
    }
}

/// Whether the bound of any loop within `outer` depends on its counter.
fn shapes_inner_loops(outer: &MarkedLoop, loops: &[MarkedLoop]) -> bool {
    let later = &loops[loops.partition_point(|it| it.whole.start < outer.body.start)..];
    let inner = later.iter().take_while(|it| it.whole.end <= outer.body.end);
    let mut constants = inner.flat_map(|it| it.constants.iter().flatten());
    constants.any(|it| matches!(*it, LocalConstant::Counter(name) if name == outer.counter))
}
