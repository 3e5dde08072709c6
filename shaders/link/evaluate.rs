//! The values of constant expressions: conditions, bounds and sizes. naga works out all but the
//! plainest, from a small program of just the constants that they need.

use std::fmt::Write;

use super::Result;
use super::graph::{Graph, Id};
use super::resolve::Meaning;
use crate::naga::{self, Expression, Literal};
use crate::syntax::{Form, Span};

const PLAIN_DEPTH: u32 = 8;

/// A local that an expression depends on.
pub enum Local {
    Statement(Span),
    Counter(Span, u32),
}

impl Graph<'_> {
    pub fn is_active(&mut self, id: Id) -> Result<bool> {
        let declaration = self.declarations[id];
        let Some(condition) = declaration.item.marks.condition else { return Ok(true) };
        match self.evaluate(id, condition, &[])? {
            Some(Literal::Bool(holds)) => Ok(holds),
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
        if let Some(plain) = self.plain_condition(id, expression, PLAIN_DEPTH)? {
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
            if !matches!(item.form, Form::Constant { .. } | Form::Alias(_) | Form::Struct(_)) {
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

    /// The declaration that `span` names, if it is nothing but a name or a path.
    pub fn named_by(&mut self, id: Id, span: Span) -> Result<Option<Id>> {
        let item = self.declarations[id].item;
        Ok(match &item.uses[item.uses_in(span)] {
            [only] if only.path == span => match self.meaning_of(id, only)? {
                Some(Meaning::Declared(named)) => Some(named),
                _ => None,
            },
            _ => None,
        })
    }

    /// A literal, a constant, or `a * b`, `a > b` and the like of two `u32`s, no more than `depth` deep. Most
    /// are, and asking naga about each would be most of the time to link.
    fn plain_value(&mut self, id: Id, expression: Span, depth: u32) -> Result<Option<Literal>> {
        let (text, Some(depth)) = (self.declarations[id].text(expression), depth.checked_sub(1))
        else {
            return Ok(None);
        };
        if let Some(named) = self.named_by(id, expression)? {
            return self.plain_constant(named, depth);
        }
        let mut words = text.split(' ');
        let [Some(left), Some(operator), Some(right), None] = [(); 4].map(|()| words.next()) else {
            return Ok(plain_literal(text));
        };
        let left =
            self.plain_value(id, Span { end: expression.start + left.len(), ..expression }, depth)?;
        let right = self.plain_value(
            id,
            Span { start: expression.end - right.len(), ..expression },
            depth,
        )?;
        let (Some(Literal::U32(left)), Some(Literal::U32(right))) = (left, right) else {
            return Ok(None);
        };
        Ok(match operator {
            "+" => left.checked_add(right).map(Literal::U32),
            "-" => left.checked_sub(right).map(Literal::U32),
            "*" => left.checked_mul(right).map(Literal::U32),
            "/" => left.checked_div(right).map(Literal::U32),
            "<<" => 2u32.checked_pow(right).and_then(|it| it.checked_mul(left)).map(Literal::U32),
            "==" => Some(Literal::Bool(left == right)),
            "!=" => Some(Literal::Bool(left != right)),
            "<" => Some(Literal::Bool(left < right)),
            "<=" => Some(Literal::Bool(left <= right)),
            ">" => Some(Literal::Bool(left > right)),
            _ => None,
        })
    }

    fn plain_constant(&mut self, id: Id, depth: u32) -> Result<Option<Literal>> {
        let declaration = self.declarations[id];
        if let (None, Form::Constant { ty: None, value: Some(value) }) =
            (declaration.value, &declaration.item.form)
        {
            self.declarations[id].value = self.plain_condition(id, *value, depth)?;
        }
        Ok(self.declarations[id].value)
    }

    /// A plain value, or a condition such as `A && !B` or `A || N > 1u` of those.
    fn plain_condition(&mut self, id: Id, whole: Span, depth: u32) -> Result<Option<Literal>> {
        let text = self.declarations[id].text(whole);
        if !text.starts_with('!') && !text.contains(['&', '|']) {
            return self.plain_value(id, whole, depth);
        }
        let needs_all = !text.contains('|');
        let (joint, mut start) = (if needs_all { " && " } else { " || " }, whole.start);
        let mut holds = needs_all;
        for term in text.split(joint) {
            let is_negated = term.starts_with('!') && !term.contains(' ');
            let own = Span { start: start + usize::from(is_negated), end: start + term.len() };
            let Some(Literal::Bool(flag)) = self.plain_value(id, own, depth)? else {
                return Ok(None);
            };
            holds =
                if needs_all { holds && flag != is_negated } else { holds || flag != is_negated };
            start = own.end + joint.len();
        }
        Ok(Some(Literal::Bool(holds)))
    }

    /// The text of `span`, with each declaration called by its number and added to `needed`.
    fn numbered(&mut self, id: Id, span: Span, needed: &mut Vec<Id>) -> Result<String> {
        let (declaration, mut text, mut start) = (self.declarations[id], String::new(), span.start);
        for used in &declaration.item.uses[declaration.item.uses_in(span)] {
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

fn plain_literal(text: &str) -> Option<Literal> {
    match text.strip_suffix('u') {
        _ if !text.starts_with(|first: char| first.is_ascii_digit()) => {
            text.parse().ok().map(Literal::Bool)
        }
        Some(digits) => digits.parse().ok().map(Literal::U32),
        None => text.parse().ok().map(Literal::I32),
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
