//! Gives each entry point its built-ins as direct parameters.
//!
//! naga's HLSL loses `num_workgroups` and the subgroup built-ins inside a struct, and WGSL refuses a
//! built-in that two parameters both hold. So
//!
//! ```wgsl
//! fn main(group: Workgroup) {
//! ```
//!
//! becomes, on the same lines,
//!
//! ```wgsl
//! fn main(@builtin(workgroup_id) a: vec3u, @builtin(num_workgroups) b: vec3u) { let group = Workgroup(a, b);
//! ```

use std::collections::HashMap;
use std::fmt::Write;

use super::outline::Outline;
use super::token::{self, Token};

/// A parameter or a struct's member.
#[derive(Clone)]
pub struct Field {
    name: String,
    pub ty: String,
    builtin: Option<String>,
}

/// A `@compute` function, by its place in the text.
pub struct EntryPoint<'a> {
    /// The arguments of `@workgroup_size`.
    pub sides: Vec<&'a [Token<'a>]>,
    /// Each with its tokens, up to the next.
    pub parameters: Vec<(Field, &'a [Token<'a>])>,
    after_parenthesis: usize,
    after_brace: usize,
}

impl Field {
    pub fn parse(tokens: &[Token<'_>]) -> Option<Self> {
        let colon = token::position(tokens, ":")?;
        Some(Self {
            name: tokens[..colon].last()?.text.to_owned(),
            ty: token::without_comma(&tokens[colon + 1..]).iter().map(|token| token.text).collect(),
            builtin: attribute(tokens, "builtin")
                .and_then(|arguments| Some(arguments.first()?.text.to_owned())),
        })
    }

    pub fn is_builtin(&self) -> bool {
        self.builtin.is_some()
    }
}

/// What lies between the parentheses of `@name(..)`.
fn attribute<'a>(tokens: &'a [Token<'a>], name: &str) -> Option<&'a [Token<'a>]> {
    let at = tokens.windows(2).position(|pair| (pair[0].text, pair[1].text) == ("@", name))?;
    token::enclosed(&tokens[at + 2..], "(", ")")
}

pub fn entry_points<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = EntryPoint<'a>> {
    token::declarations(tokens).filter_map(|declaration| {
        let head = &declaration[..=token::position(declaration, "{")?];
        let (attributes, signature) = head.split_at(token::position(head, "fn")?);
        attributes.windows(2).find(|pair| (pair[0].text, pair[1].text) == ("@", "compute"))?;
        let parameters = token::list(token::enclosed(signature.get(2..)?, "(", ")")?);
        let sides = token::list(attribute(attributes, "workgroup_size")?);
        Some(EntryPoint {
            sides: sides.map(token::without_comma).collect(),
            parameters: parameters
                .map(|tokens| Some((Field::parse(tokens)?, tokens)))
                .collect::<Option<_>>()?,
            after_parenthesis: signature[2].end(),
            after_brace: head.last()?.end(),
        })
    })
}

/// `text` with its entry points rewritten, and every line where it was.
pub fn with_direct_builtins(text: &str, outline: &Outline) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for entry in entry_points(&token::tokens(text)) {
        let mut names: HashMap<_, _> = (entry.parameters.iter())
            .filter_map(|(direct, _)| Some((direct.builtin.clone()?, direct.name.clone())))
            .collect();
        let structs: Vec<_> = (entry.parameters.iter())
            .filter_map(|(field, tokens)| Some((field, tokens, outline.builtins_in(&field.ty)?)))
            .collect();

        out += &text[copied..entry.after_parenthesis];
        copied = entry.after_parenthesis;
        let mut rebuilt = String::new();
        for (Field { name, ty, .. }, _, members) in &structs {
            let _ = write!(rebuilt, " let {name} = {ty}(");
            for member in *members {
                let builtin = member.builtin.clone().unwrap_or_default();
                let direct = names.entry(builtin).or_insert_with_key(|builtin| {
                    let _ = write!(out, "@builtin({builtin}) lanework_{builtin}: {}, ", member.ty);
                    format!("lanework_{builtin}")
                });
                let _ = write!(rebuilt, "{direct}, ");
            }
            rebuilt += ");";
        }
        for (_, tokens, _) in structs {
            let (start, end) = (tokens[0].start, tokens[tokens.len() - 1].end());
            out += &text[copied..start];
            out.extend(text[start..end].matches('\n'));
            copied = end;
        }
        out += &text[copied..entry.after_brace];
        out += &rebuilt;
        copied = entry.after_brace;
    }
    out + &text[copied..]
}
