//! The values of constant expressions: conditions, bounds and sizes. naga works out all but the
//! plainest, from a small program of just the constants that they need.

use std::fmt::Write;

use super::Result;
use super::graph::{Graph, Id};
use super::resolve::Meaning;
use crate::naga::{self, Expression, Literal};
use crate::syntax::{Kind, Span};

/// A local that an expression depends on.
pub enum Local {
    Statement(Span),
    Counter(Span, u32),
}

impl Graph<'_> {
    pub fn is_active(&mut self, id: Id) -> Result<bool> {
        let declaration = self.declarations[id];
        let Some(condition) = declaration.item.marks.condition else { return Ok(true) };
        if let Some(holds) = self.known[id].is_active {
            return Ok(holds);
        }
        match self.evaluate(id, condition, &[])? {
            Some(Literal::Bool(holds)) => Ok(*self.known[id].is_active.insert(holds)),
            _ => Err(declaration.mistake("the condition of an `@if` is a constant `bool`")),
        }
    }

    /// The value of `expression`, in the declaration `id`, if it is an integer of 0 or more.
    pub fn count(&mut self, id: Id, expression: Span, locals: &[Local]) -> Result<Option<u32>> {
        Ok(match self.evaluate(id, expression, locals)? {
            Some(Literal::U32(count)) => Some(count),
            Some(Literal::I32(count)) => count.try_into().ok(),
            _ => None,
        })
    }

    /// The same for any scalar. `None` if it is not a constant one.
    pub fn evaluate(
        &mut self,
        id: Id,
        expression: Span,
        locals: &[Local],
    ) -> Result<Option<Literal>> {
        if locals.is_empty()
            && let Some(plain) = self.plain_value(id, expression)?
        {
            return Ok(Some(plain));
        }
        let (mut needed, mut body) = (Vec::new(), String::new());
        for local in locals {
            body += &match *local {
                Local::Statement(span) => format!("{{ {}\n", self.numbered(id, span, &mut needed)?),
                Local::Counter(name, value) => {
                    format!("{{ const {} = {value}u;\n", self.declarations[id].text(name))
                }
            };
        }
        let expression = self.numbered(id, expression, &mut needed)?;
        let ends = "}".repeat(locals.len());
        let mut source = format!(
            "enable f16; fn evaluate() {{ {body} const lanework_value = {expression}; var value = lanework_value; {ends} }}\n"
        );
        let mut next = 0;
        while let Some(&dependency) = needed.get(next) {
            let item = self.declarations[dependency].item;
            if !matches!(item.kind, Kind::Constant | Kind::Alias | Kind::Struct) {
                return Ok(None);
            }
            let after_name = Span { start: item.name.end, end: item.code.end };
            let keyword = Span { start: item.code.start, end: item.name.start };
            let keyword = self.declarations[dependency].text(keyword);
            let rest = self.numbered(dependency, after_name, &mut needed)?;
            let _ = writeln!(source, "{keyword} lanework_{dependency} {rest}");
            next += 1;
        }
        Ok(*self.evaluated.entry(source).or_insert_with_key(|source| value_in(source)))
    }

    /// The text of `span`, with each declaration called by its number and added to `needed`.
    fn numbered(&mut self, id: Id, span: Span, needed: &mut Vec<Id>) -> Result<String> {
        let (declaration, mut text, mut start) = (self.declarations[id], String::new(), span.start);
        for used in declaration.uses_in(span)?.iter() {
            if let Some(Meaning::Declared(named)) = self.meaning_of(id, used)? {
                let before = declaration.text(Span { start, end: used.path.start });
                let _ = write!(text, "{before}lanework_{named}");
                start = used.path.end;
                if !needed.contains(&named) {
                    needed.push(named);
                }
            }
        }
        Ok(text + declaration.text(Span { start, end: span.end }))
    }
}

/// What the one variable of the one function in `source` starts as.
fn value_in(source: &str) -> Option<Literal> {
    let module = naga::front::wgsl::parse_str(source).ok()?;
    let (_, function) = module.functions.iter().next()?;
    let value = match &function.expressions[function.local_variables.iter().next()?.1.init?] {
        Expression::Constant(constant) => {
            &module.global_expressions[module.constants[*constant].init]
        }
        value => value,
    };
    match *value {
        Expression::Literal(literal) => Some(literal),
        Expression::ZeroValue(ty) => match module.types[ty].inner {
            naga::TypeInner::Scalar(scalar) => Literal::zero(scalar),
            _ => None,
        },
        _ => None,
    }
}
