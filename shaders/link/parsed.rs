//! From a program to naga's IR, with every error placed in the text that it came from. The run time
//! and the validator both come this way.

use super::{CALL_VARIABLE, Diagnostic, Linked, Result, Target, halves};
use crate::Program;
use crate::naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use crate::naga::{self, Statement};

/// A linked program that naga accepts.
#[derive(Debug)]
pub struct Parsed {
    /// Its text.
    pub linked: Linked,
    /// Its IR.
    pub ir: naga::Module,
    /// What validation learnt.
    pub info: ModuleInfo,
}

impl Parsed {
    /// Links, parses and validates, with the `capabilities` that are chosen for the IR.
    pub fn new(
        program: &Program,
        target: Target,
        capabilities: impl FnOnce(&naga::Module) -> Capabilities,
    ) -> Result<Self> {
        let linked = program.link(target)?;
        let ir = naga::front::wgsl::parse_str(linked.source())
            .map_err(|error| diagnose(&linked, error.labels().map(|(span, _)| span), &error))?;
        let info = Validator::new(ValidationFlags::all(), capabilities(&ir)).validate(&ir);
        let info = info.map_err(|error| {
            let spans: Vec<_> = error.spans().map(|(span, _)| *span).collect();
            diagnose(&linked, spans.into_iter().rev(), error.as_inner())
        })?;
        let parsed = Self { linked, ir, info };
        match halves::find_mistake(&parsed) {
            Some((offset, message)) => Err(parsed.linked.place(offset, &message)),
            None => Ok(parsed),
        }
    }

    /// In bytes.
    pub fn size_of(&self, ty: naga::Handle<naga::Type>) -> u32 {
        self.ir.types[ty].inner.size(self.ir.to_ctx())
    }

    /// The struct that holds the accessors' data, if the program has any.
    pub fn call_type(&self) -> Option<naga::Handle<naga::Type>> {
        let mut variables = self.ir.global_variables.iter().map(|(_, variable)| variable);
        variables.find(|it| it.name.as_deref() == Some(CALL_VARIABLE)).map(|call| call.ty)
    }

    /// Whether every backend takes the accessors' data in so many bytes of immediates.
    pub fn fits_immediates(&self, bytes: u32) -> bool {
        self.call_type().is_some_and(|call| self.size_of(call) <= bytes && self.is_all_words(call))
    }

    /// No arrays, and only 4-byte scalars.
    fn is_all_words(&self, ty: naga::Handle<naga::Type>) -> bool {
        match &self.ir.types[ty].inner {
            naga::TypeInner::Struct { members, .. } => {
                members.iter().all(|it| self.is_all_words(it.ty))
            }
            other => other.scalar().is_some_and(|scalar| scalar.width == 4),
        }
    }

    /// Whether any of its types is made of `scalar`.
    pub fn has_scalar(ir: &naga::Module, scalar: naga::Scalar) -> bool {
        ir.types.iter().any(|(_, ty)| ty.inner.scalar() == Some(scalar))
    }
}

/// Places a compiler's `error`, whose `spans` come most specific first.
fn diagnose(
    linked: &Linked,
    spans: impl Iterator<Item = naga::Span>,
    error: &dyn std::error::Error,
) -> Diagnostic {
    let causes = std::iter::successors(Some(error), |error| error.source());
    let mut message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
    let offset = spans.filter_map(naga::Span::to_range).next().map_or(0, |range| range.start);
    if message.ends_with("identifier: `params`") {
        message.push_str(". Declare `struct Params`, and read a field by `params().field`");
    }
    if linked.is_users(offset) && !linked.wide_parameters.is_empty() {
        message = format!("{message}. {}", halves::HINT);
    }
    linked.place(offset, &message)
}

/// Every statement in `block`, however deep.
pub fn statements(block: &naga::Block) -> impl Iterator<Item = &Statement> {
    let mut unread: Vec<_> = block.iter().collect();
    std::iter::from_fn(move || {
        let statement = unread.pop()?;
        let inner: Vec<&naga::Block> = match statement {
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => Vec::new(),
        };
        unread.extend(inner.into_iter().flatten());
        Some(statement)
    })
}
