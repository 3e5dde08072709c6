//! The parts of each kind of declaration.

use super::token::{self, Token};
use super::{Kind, Span};

pub const HOOK_FORMS: &str =
    "a hook is `@hook fn name(..) -> Type;`, `@hook const NAME: Type;` or `@hook alias Name;`";

pub enum Form {
    Function {
        parameters: Vec<Field>,
        result: Option<Span>,
        entry: Option<Box<EntryPoint>>,
    },
    Struct(Vec<Field>),
    Alias(Option<Span>),
    Constant {
        ty: Option<Span>,
        value: Option<Span>,
    },
    Variable {
        group: Option<Span>,
    },
    /// It has no part that linking needs, or it does not parse.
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
    pub after_brace: u32,
}

impl Form {
    /// That of a whole declaration.
    pub fn parse(kind: &Kind, name: Span, code: &[Token<'_>]) -> Self {
        let (head, rest) =
            code.split_at(code.partition_point(|token| token.start < name.end as usize));
        let inner = &rest[..rest.len().saturating_sub(1)];
        match kind {
            Kind::Function => Self::function(head, rest).unwrap_or(Self::Other),
            Kind::Struct => Self::Struct(inner.get(1..).and_then(fields).unwrap_or_default()),
            Kind::Alias => Self::Alias(after("=", inner)),
            Kind::Constant => {
                let typed = &inner[..token::position(inner, "=").unwrap_or(inner.len())];
                Self::Constant { ty: after(":", typed), value: after("=", inner) }
            }
            Kind::Variable => {
                Self::Variable { group: token::attribute(head, "group").and_then(argument) }
            }
            Kind::Import(_) | Kind::Override | Kind::Nameless => Self::Other,
        }
    }

    pub fn can_be_hook(&self) -> bool {
        use Form::*;
        matches!(self, Function { .. } | Alias(None) | Constant { ty: Some(_), value: None })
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
            parameter_list: Span::between(&rest[0], &rest[list.len() + 1]),
            after_brace: Span::from(&rest[end]).end,
        });
        Some(Self::Function { parameters: fields(list)?, result, entry: entry.map(Box::new) })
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
    let mut fields = Vec::with_capacity(list.iter().filter(|token| token.text == ":").count());
    for tokens in token::list(list) {
        fields.push(field(tokens)?);
    }
    Some(fields)
}
