//! Checks what fills a hook against the hook's signature.

use super::Result;
use super::graph::{Graph, Id};
use super::resolve::Meaning;
use crate::library::element::WideInteger;
use crate::naga::Literal;
use crate::program::Role;
use crate::syntax::{Form, Kind, Span, token};

/// Aliases may run in a circle, which is for the compiler to report.
pub const MOST_ALIASES: u32 = 64;

/// A parameter of a user's function that holds 64-bit integers.
#[derive(Clone, Debug)]
pub struct WideParameter<Function> {
    pub function: Function,
    /// From 0.
    pub position: u32,
    pub integers: Vec<WideInteger>,
}

/// A type with no alias in it.
#[derive(PartialEq)]
enum Type<'a> {
    Struct(Id),
    BuiltIn(&'a str, Vec<Type<'a>>),
    /// An array's length.
    Count(u32),
    /// Only the compiler can tell.
    Unsure(&'a str),
}

impl<'a> Graph<'a> {
    /// Also gives the parameters that the hook hands 64-bit integers to.
    pub fn check_hook(&mut self, hook: Id, filler: Meaning) -> Result<Vec<WideParameter<Id>>> {
        let wanted = self.declarations[hook];
        let Meaning::Declared(filler) = filler else { return Ok(Vec::new()) };
        let given = self.declarations[filler];
        let agrees = match (wanted.form()?, given.form()?) {
            (Form::Alias(_), Form::Alias(_) | Form::Struct(_)) => true,
            // It does not parse, and the compiler will say why.
            (_, Form::Other) => matches!(given.item.kind, Kind::Function),
            (Form::Constant { ty: Some(ty), .. }, Form::Constant { ty: own, value }) => {
                let own = match (own, value) {
                    (Some(own), _) => self.type_of(filler, *own, 0)?,
                    (None, Some(value)) => type_of_value(self.evaluate(filler, *value, &[])?),
                    (None, None) => Type::Unsure(""),
                };
                self.type_of(hook, *ty, 0)?.may_be(&own)
            }
            (
                Form::Function { parameters, result, .. },
                Form::Function { parameters: own, result: own_result, .. },
            ) => {
                let mut agrees =
                    (parameters.len(), result.is_some()) == (own.len(), own_result.is_some());
                let pairs = parameters.iter().zip(own).map(|(ours, theirs)| (ours.ty, theirs.ty));
                for (ours, theirs) in pairs.chain(result.zip(*own_result)) {
                    agrees &= self.is_same_type((hook, ours), (filler, theirs))?;
                }
                agrees
            }
            _ => false,
        };
        if !agrees {
            let signature = self.signature(hook)?;
            let message = format!("this must be `{signature}`, for the hook at {}", wanted.place());
            return Err(given.mistake(&message));
        }
        if given.fragment.is_users() { self.wide_parameters(hook, filler) } else { Ok(Vec::new()) }
    }

    /// The declaration that a type names, at the end of any aliases.
    pub fn unaliased(&mut self, id: Id, ty: Span) -> Result<Option<Id>> {
        Ok(self.aliases_from(id, ty)?.pop())
    }

    /// The declaration that a type names, if it is nothing but a name or a path.
    fn named_by(&mut self, id: Id, ty: Span) -> Result<Option<Id>> {
        let parts = self.declarations[id].parts()?;
        Ok(match &parts.uses[parts.uses_in(ty)] {
            [only] if only.path == ty => match self.meaning_of(id, only)? {
                Some(Meaning::Declared(named)) => Some(named),
                _ => None,
            },
            _ => None,
        })
    }

    fn aliases_from(&mut self, mut id: Id, mut ty: Span) -> Result<Vec<Id>> {
        let mut chain = Vec::new();
        while let Some(named) = self.named_by(id, ty)? {
            chain.push(named);
            match *self.declarations[named].form()? {
                Form::Alias(Some(next)) if chain.len() < MOST_ALIASES as usize => {
                    (id, ty) = (named, next)
                }
                _ => break,
            }
        }
        Ok(chain)
    }

    fn is_same_type(&mut self, ours: (Id, Span), theirs: (Id, Span)) -> Result<bool> {
        let [(_, our_text), (_, their_text)] =
            [ours, theirs].map(|(id, ty)| (id, self.declarations[id].text(ty)));
        let (our_name, their_name) =
            (self.named_by(ours.0, ours.1)?, self.named_by(theirs.0, theirs.1)?);
        let is_plain = our_name.is_some() || (our_text == their_text && !our_text.contains('<'));
        if our_name == their_name && is_plain {
            return Ok(true);
        }
        Ok(self.type_of(ours.0, ours.1, 0)?.may_be(&self.type_of(theirs.0, theirs.1, 0)?))
    }

    fn type_of(&mut self, id: Id, ty: Span, depth: u32) -> Result<Type<'a>> {
        let text = self.declarations[id].text(ty);
        if let Some(named) = self.named_by(id, ty)? {
            return match *self.declarations[named].form()? {
                Form::Struct(_) => Ok(Type::Struct(named)),
                Form::Alias(Some(next)) if depth < MOST_ALIASES => {
                    self.type_of(named, next, depth + 1)
                }
                _ => Ok(Type::Unsure(text)),
            };
        }
        if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Ok(spelled_out(text));
        }
        let tokens = token::tokens(text);
        let [name, _, arguments @ .., _] = &tokens[..] else { return Ok(spelled_out(text)) };
        if depth >= MOST_ALIASES || tokens[1].text != "<" {
            return Ok(Type::Unsure(text));
        }
        let mut types = Vec::new();
        for argument in token::list(arguments).filter_map(Span::of) {
            let argument = Span { start: ty.start + argument.start, end: ty.start + argument.end };
            types.push(match (name.text, types.len()) {
                ("array", 1) => {
                    self.count(id, argument, &[])?.map_or(Type::Unsure(text), Type::Count)
                }
                _ => self.type_of(id, argument, depth + 1)?,
            });
        }
        Ok(Type::BuiltIn(name.text, types))
    }

    /// The hook, with the types that it comes to in this instance.
    fn signature(&mut self, hook: Id) -> Result<String> {
        let declaration = self.declarations[hook];
        let types: Vec<_> = match declaration.form()? {
            Form::Function { parameters, result, .. } => {
                parameters.iter().map(|field| field.ty).chain(*result).collect()
            }
            Form::Constant { ty, .. } => ty.iter().copied().collect(),
            _ => Vec::new(),
        };
        let (mut signature, mut start) = (String::new(), declaration.item.code.start);
        for ty in types {
            let plain = self.type_of(hook, ty, 0)?;
            signature += declaration.text(Span { start, end: ty.start });
            signature += &self.spelling(&plain);
            start = ty.end;
        }
        Ok(signature + declaration.text(Span { start, end: declaration.item.code.end - 1 }))
    }

    fn spelling(&self, ty: &Type<'_>) -> String {
        match ty {
            Type::Struct(id) => self.declarations[*id].name().to_owned(),
            Type::BuiltIn(name, arguments) if arguments.is_empty() => (*name).to_owned(),
            Type::BuiltIn(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|it| self.spelling(it)).collect();
                format!("{name}<{}>", arguments.join(", "))
            }
            Type::Count(count) => count.to_string(),
            Type::Unsure(text) => (*text).to_owned(),
        }
    }

    fn wide_parameters(&mut self, hook: Id, function: Id) -> Result<Vec<WideParameter<Id>>> {
        let Form::Function { parameters, .. } = self.declarations[hook].form()? else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for (position, parameter) in (0..).zip(parameters) {
            for alias in self.aliases_from(hook, parameter.ty)? {
                if let Role::Element(integers) = &self.scope_of(alias).program.role
                    && self.declarations[alias].name() == "Type"
                    && !integers.is_empty()
                {
                    found.push(WideParameter { function, position, integers: integers.clone() });
                }
            }
        }
        Ok(found)
    }
}

impl Type<'_> {
    fn may_be(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unsure(_), _) | (_, Self::Unsure(_)) => true,
            // A pointer's access mode may be left out.
            (Self::BuiltIn(name, ours), Self::BuiltIn(other, theirs)) => {
                (name == other && (*name == "ptr" || ours.len() == theirs.len()))
                    && ours.iter().zip(theirs).all(|(ours, theirs)| ours.may_be(theirs))
            }
            _ => self == other,
        }
    }
}

/// `vec2<u32>` for `vec2u`, and so on.
fn spelled_out(name: &str) -> Type<'_> {
    let plain = |name| Type::BuiltIn(name, Vec::new());
    let short = [('u', "u32"), ('i', "i32"), ('f', "f32"), ('h', "f16")].into_iter().find_map(
        |(suffix, scalar)| {
            let stem = name.strip_suffix(suffix)?;
            let is_shape =
                matches!(stem.as_bytes(), [b'v', b'e', b'c', _] | [b'm', b'a', b't', _, b'x', _]);
            is_shape.then(|| Type::BuiltIn(stem, vec![plain(scalar)]))
        },
    );
    short.unwrap_or_else(|| plain(name))
}

fn type_of_value(value: Option<Literal>) -> Type<'static> {
    spelled_out(match value {
        Some(Literal::U32(_)) => "u32",
        Some(Literal::I32(_)) => "i32",
        Some(Literal::F32(_)) => "f32",
        Some(Literal::Bool(_)) => "bool",
        _ => return Type::Unsure(""),
    })
}
