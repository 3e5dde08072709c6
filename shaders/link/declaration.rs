//! One item of a fragment, with its text and its mistakes in the fragment's terms.

use std::borrow::Cow;

use super::graph::{Id, ModuleId};
use super::paths::slashed;
use super::{Diagnostic, Result};
use crate::Fragment;
use crate::syntax::{self, File, Form, Item, Kind, Mistake, Parts, Span, Use};

/// An item of a fragment, in one instance.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub module: ModuleId,
    pub fragment: &'a Fragment,
    pub item: &'a Item,
    /// The next item of its name in the module.
    pub namesake: Option<Id>,
}

impl<'a> Declaration<'a> {
    pub fn text(self, span: Span) -> &'a str {
        span.within(self.fragment.text())
    }

    pub fn name(self) -> &'a str {
        self.text(self.item.name)
    }

    pub fn parts(self) -> Result<&'a Parts> {
        self.item.parts(self.fragment.text()).map_err(|mistake| diagnose(self.fragment, mistake))
    }

    pub fn form(self) -> Result<&'a Form> {
        Ok(&self.parts()?.form)
    }

    /// The module-scope names in `span`, which lies in its code or is its condition.
    pub fn uses_in(self, span: Span) -> Result<Cow<'a, [Use]>> {
        if span.start < self.item.code.start {
            let uses = syntax::uses_in_condition(self.fragment.text(), span);
            return uses.map(Cow::Owned).map_err(|mistake| diagnose(self.fragment, &mistake));
        }
        self.parts().map(|parts| parts.uses[parts.uses_in(span)].into())
    }

    /// The paths that it imports, or uses in its condition or its code.
    pub fn paths(self) -> Result<Vec<String>> {
        let (mut paths, mut code) = (Vec::new(), Some(self.item.code));
        if let Kind::Import(path) = &self.item.kind {
            (paths, code) = (vec![path.to_string()], None);
        }
        // Most have none, and then their parts need not be read.
        let has_any = |&span: &Span| self.text(span).contains("::");
        for span in self.item.marks.condition.into_iter().chain(code).filter(has_any) {
            let uses = self.uses_in(span)?;
            let own = uses.iter().filter(|used| used.has_steps);
            paths.extend(own.map(|used| slashed(self.text(used.path))));
        }
        Ok(paths)
    }

    /// As `file:line`.
    pub fn place(self) -> String {
        format!("{}:{}", self.fragment.name(), self.fragment.line_at(self.item.name.start))
    }

    pub fn mistake(self, message: &str) -> Diagnostic {
        Diagnostic::at(self.fragment, self.item.name.start, message)
    }
}

pub fn parsed(fragment: &Fragment) -> Result<&File> {
    fragment.parsed().map_err(|mistake| diagnose(fragment, mistake))
}

fn diagnose(fragment: &Fragment, mistake: &Mistake) -> Diagnostic {
    Diagnostic::at(fragment, mistake.offset, &mistake.message)
}
