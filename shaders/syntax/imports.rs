//! Imports, as WESL writes them: `import package::engine::tiles::{TILE, load as load_item};`.

use super::token::{self, Token};
use super::{Mistake, Span};

/// Each name that an import brings in, with its path.
pub fn parse(import: &[Token<'_>]) -> Result<Vec<(Span, Vec<Span>)>, Mistake> {
    let mut found = Vec::new();
    match import {
        [_, tree @ .., Token { text: ";", .. }] if add(tree, Vec::new(), &mut found) => Ok(found),
        _ => {
            let form = "an import has the form `import module::{name, other as new_name};`";
            Err(Mistake::at(&import[0], form))
        }
    }
}

/// Returns whether `tree` is well formed.
fn add(mut tree: &[Token<'_>], mut path: Vec<Span>, found: &mut Vec<(Span, Vec<Span>)>) -> bool {
    while let [step, Token { text: "::", .. }, rest @ ..] = tree {
        path.push(step.into());
        tree = rest;
    }
    let (last, name) = match tree {
        [Token { text: "{", .. }, branches @ .., Token { text: "}", .. }] => {
            return token::list(branches).all(|branch| add(branch, path.clone(), found));
        }
        [last] => (last, last),
        [last, Token { text: "as", .. }, name] => (last, name),
        _ => return false,
    };
    let is_sound = !path.is_empty() && last.is_name() && name.is_name();
    path.push(last.into());
    found.push((name.into(), path));
    is_sound
}
