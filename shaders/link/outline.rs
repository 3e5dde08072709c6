//! What the fragments of a program declare and use, read from their tokens.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::entry::Field;
use super::limits::{self, MOST_DECLARATIONS};
use super::token::{self, Token};
use super::{Diagnostic, Fragment};

#[derive(Default)]
pub struct Outline {
    /// Each module-scope name, and where it is declared.
    pub declared: HashMap<String, (Fragment, u32)>,
    mentioned: HashSet<String>,
    /// Names that are called with no arguments.
    pub called: BTreeSet<String>,
    /// Constants whose value is a plain number.
    pub constants: HashMap<String, u32>,
    /// Aliases of a plain name.
    aliases: HashMap<String, String>,
    /// Structs that hold nothing but built-ins.
    builtin_structs: HashMap<String, Vec<Field>>,
    /// Directives other than `enable`.
    pub directives: BTreeSet<String>,
    pub extensions: BTreeSet<String>,
}

impl Outline {
    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains_key(name)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }

    /// The value of a decimal literal, or of a constant that is set to one.
    pub fn value_of(&self, word: &str) -> Option<u32> {
        token::integer(word).or_else(|| self.constants.get(word).copied())
    }

    pub fn unaliased<'a>(&'a self, ty: &'a str) -> &'a str {
        let chain = std::iter::successors(Some(ty), |ty| self.aliases.get(*ty).map(String::as_str));
        // Aliases may run in a circle, which is for the compiler to report.
        chain.take(self.aliases.len() + 1).last().unwrap_or(ty)
    }

    /// The members of `ty`, if it is a struct of built-ins.
    pub fn builtins_in(&self, ty: &str) -> Option<&[Field]> {
        self.builtin_structs.get(self.unaliased(ty)).map(Vec::as_slice)
    }

    /// Whether a name that the program does not declare itself satisfies `test`.
    pub fn uses_builtin(&self, test: impl Fn(&str) -> bool) -> bool {
        self.mentioned.iter().any(|name| test(name) && !self.declares(name))
    }

    pub fn add(&mut self, fragment: &Fragment) -> Result<(), Diagnostic> {
        let tokens = token::tokens(fragment.text());
        limits::check(fragment, &tokens)?;
        let (directives, tokens) = tokens.split_at(token::directives_len(&tokens));
        for directive in directives.split_inclusive(|token| token.text == ";") {
            self.add_directive(fragment, directive);
        }

        // A brace or comment left open would otherwise be blamed on the next fragment.
        let mut open_braces = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let rest = &tokens[at + 1..];
            let refuse = |message: &str| Err(Diagnostic::at(fragment, token.line, message));
            match token.text {
                "{" => open_braces.push(token.line),
                "}" if open_braces.pop().is_none() => return refuse("this `}` closes nothing"),
                "/*" => return refuse("this comment is never closed"),
                "fn" | "struct" | "alias" | "const" | "override" | "var"
                    if open_braces.is_empty() =>
                {
                    self.add_declaration(fragment, token.text, rest)?;
                }
                name if token.is_word() => {
                    self.mentioned.insert(name.to_owned());
                    if matches!(rest, [Token { text: "(", .. }, Token { text: ")", .. }, ..]) {
                        self.called.insert(name.to_owned());
                    }
                }
                _ => {}
            }
        }
        match (open_braces.pop(), tokens.last()) {
            (Some(line), _) => Err(Diagnostic::at(fragment, line, "this `{` is never closed")),
            (_, Some(last)) if !matches!(last.text, ";" | "}") => {
                Err(Diagnostic::at(fragment, last.line, "expected `;` or `}` to end a declaration"))
            }
            _ => Ok(()),
        }
    }

    fn add_directive(&mut self, fragment: &Fragment, directive: &[Token<'_>]) {
        if directive[0].text == "enable" {
            let names = directive[1..].iter().filter(|token| token.is_word());
            self.extensions.extend(names.map(|token| token.text.to_owned()));
        } else {
            let text = &fragment.text()[directive[0].start..directive[directive.len() - 1].end()];
            self.directives.insert(text.to_owned());
        }
    }

    fn add_meaning(&mut self, keyword: &str, name: &str, rest: &[Token<'_>]) {
        match (keyword, token::declarations(rest).next().unwrap_or_default()) {
            ("const", [.., Token { text: "=", .. }, value, _]) => {
                self.constants.extend(token::integer(value.text).map(|value| (name.into(), value)));
            }
            ("alias", [_, ty, _]) => drop(self.aliases.insert(name.into(), ty.text.into())),
            ("struct", [_, members @ .., _]) => {
                let builtin = |member| Field::parse(member).filter(Field::is_builtin);
                let members: Option<_> = token::list(members).map(builtin).collect();
                self.builtin_structs.extend(members.map(|members| (name.into(), members)));
            }
            _ => {}
        }
    }

    fn add_declaration(
        &mut self,
        fragment: &Fragment,
        keyword: &str,
        mut rest: &[Token<'_>],
    ) -> Result<(), Diagnostic> {
        if rest.first().is_some_and(|token| token.text == "<") {
            rest = &rest[token::position(rest, ">").map_or(0, |close| close + 1)..];
        }
        let Some(name) = rest.first().filter(|token| token.is_word()) else { return Ok(()) };
        if self.declared.len() == MOST_DECLARATIONS {
            let message = limits::exceeded(MOST_DECLARATIONS, "declarations in a program");
            return Err(Diagnostic::at(fragment, name.line, &message));
        }
        self.add_meaning(keyword, name.text, &rest[1..]);

        let here = (fragment.clone(), name.line);
        let Some(earlier) = self.declared.insert(name.text.to_owned(), here.clone()) else {
            return Ok(());
        };
        // Point at the declaration that the user can rename.
        let (blamed, other) = if fragment.is_ours() { (earlier, here) } else { (here, earlier) };
        let (name, file, line) = (name.text, other.0.name(), other.1);
        let message = format!("`{name}` is also declared at {file}:{line}; rename this one");
        Err(Diagnostic::at(&blamed.0, blamed.1, &message))
    }
}
