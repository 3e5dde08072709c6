//! The parts of each kind of declaration.

use super::Span;
use super::token::{self, Token};

pub const HOOK_FORMS: &str =
    "a hook is `@hook fn name(..) -> Type;`, `@hook const NAME: Type;` or `@hook alias Name;`";

pub enum Form {
    Import(Vec<Span>),
    Function {
        parameters: Vec<Field>,
        result: Option<Span>,
        entry: Option<EntryPoint>,
    },
    Struct(Vec<Field>),
    Alias(Option<Span>),
    Constant {
        ty: Option<Span>,
        value: Option<Span>,
    },
    Override,
    Variable {
        group: Option<Span>,
    },
    /// An assertion, or what only the compiler can make sense of.
    Other,
}

/// A parameter or a struct's member.
pub struct Field {
    pub whole: Span,
    pub name: Span,
    pub ty: Span,
    pub builtin: Option<Span>,
}

/// The parts of a `@compute` function.
pub struct EntryPoint {
    /// The arguments of `@workgroup_size`.
    pub sides: Vec<Span>,
    /// All that lies between its parentheses.
    pub parameter_list: Span,
    pub after_brace: usize,
}

impl Form {
    /// The name and the form of a whole declaration.
    pub fn parse(code: &[Token<'_>]) -> (Span, Self) {
        let nameless = Span { start: code[0].start, end: code[0].start };
        Self::named(code).unwrap_or((nameless, Self::Other))
    }

    pub fn can_be_hook(&self) -> bool {
        use Form::*;
        matches!(self, Function { .. } | Alias(None) | Constant { ty: Some(_), value: None })
    }

    fn named(code: &[Token<'_>]) -> Option<(Span, Self)> {
        let is_keyword = |token: &Token<'_>| {
            matches!(token.text, "fn" | "struct" | "alias" | "const" | "override" | "var")
        };
        let (attributes, declaration) = code.split_at(code.iter().position(is_keyword)?);
        let space = token::enclosed(&declaration[1..], "<", ">").map_or(0, |space| space.len() + 2);
        let (name, rest) = declaration[1 + space..].split_first()?;
        let (_, inner) = rest.split_last().filter(|_| name.is_name())?;
        let form = match declaration[0].text {
            "fn" => Self::function(attributes, rest).unwrap_or(Self::Other),
            "struct" => Self::Struct(fields(inner.get(1..)?).unwrap_or_default()),
            "alias" => Self::Alias(after("=", inner)),
            "const" => {
                let typed = &inner[..token::position(inner, "=").unwrap_or(inner.len())];
                Self::Constant { ty: after(":", typed), value: after("=", inner) }
            }
            "override" => Self::Override,
            _ => Self::Variable { group: token::attribute(attributes, "group").and_then(argument) },
        };
        Some((name.into(), form))
    }

    /// `rest` begins with the parameters.
    fn function(attributes: &[Token<'_>], rest: &[Token<'_>]) -> Option<Self> {
        let list = token::enclosed(rest, "(", ")")?;
        let end = token::position(rest, "{").unwrap_or(rest.len() - 1);
        (end >= list.len() + 2).then_some(())?;
        let result = rest.get(list.len() + 4..end).and_then(Span::of);
        let entry = token::attribute(attributes, "compute").map(|_| EntryPoint {
            sides: token::list(token::attribute(attributes, "workgroup_size").unwrap_or_default())
                .filter_map(Span::of)
                .collect(),
            parameter_list: Span { start: rest[0].end(), end: rest[list.len() + 1].start },
            after_brace: rest[end].end(),
        });
        Some(Self::Function { parameters: fields(list)?, result, entry })
    }
}

/// All that follows the first `mark`.
fn after(mark: &str, tokens: &[Token<'_>]) -> Option<Span> {
    Span::of(&tokens[token::position(tokens, mark)? + 1..])
}

/// An attribute's one argument, which a comma may follow.
fn argument(arguments: &[Token<'_>]) -> Option<Span> {
    token::list(arguments).next().and_then(Span::of)
}

fn fields(list: &[Token<'_>]) -> Option<Vec<Field>> {
    let field = |tokens: &[Token<'_>]| {
        let colon = token::position(tokens, ":")?;
        let ty = &tokens[colon + 1..];
        // A shift in an array's length would have hidden the comma before the next field.
        token::position(ty, ":").is_none().then_some(())?;
        Some(Field {
            whole: Span::of(tokens)?,
            name: tokens[..colon].last()?.into(),
            ty: Span::of(ty)?,
            builtin: token::attribute(tokens, "builtin").and_then(argument),
        })
    };
    token::list(list).map(field).collect()
}
