//! Imports, as WESL writes them: `import package::engine::tiles::{TILE, load as load_item};`.

use super::token::{self, Token};
use super::{Mistake, Span, limits};

/// Gives `found` each name that an import brings in, with its path.
pub fn parse(import: &[Token<'_>], found: &mut dyn FnMut(Span, &str)) -> Result<(), Mistake> {
    limits::check(import)?;
    let mut path = String::with_capacity(64);
    match import {
        [_, tree @ .., Token { text: ";", .. }] if add(tree, &mut path, found) => Ok(()),
        _ => {
            let form = "an import has the form `import module::{name, other as new_name};`";
            Err(Mistake::at(&import[0], form))
        }
    }
}

/// Returns whether `tree`, which follows `path`, is well formed.
fn add(mut tree: &[Token<'_>], path: &mut String, found: &mut dyn FnMut(Span, &str)) -> bool {
    while let [step, Token { text: "::", .. }, rest @ ..] = tree
        && step.is_name()
    {
        path.extend([step.text, "/"]);
        tree = rest;
    }
    let (last, name) = match tree {
        [Token { text: "{", .. }, branches @ .., Token { text: "}", .. }] => {
            let shared = path.len();
            return token::list(branches).all(|branch| {
                path.truncate(shared);
                add(branch, path, found)
            });
        }
        [last] => (last, last),
        [last, Token { text: "as", .. }, name] => (last, name),
        _ => return false,
    };
    let is_sound = !path.is_empty() && last.is_name() && name.is_name();
    *path += last.text;
    found(name.into(), path);
    is_sound
}
