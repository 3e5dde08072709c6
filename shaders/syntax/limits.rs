//! How long and how deep WGSL may be. Compilers recurse on its structure, and would overflow their
//! stack or run for minutes. docs/kernels.md states these.

use super::Mistake;
use super::token::Token;

/// naga's own, for parentheses.
const MOST_BRACKETS: usize = 200;
/// WGSL's own.
const MOST_BRACES: usize = 127;
const MOST_OPERATORS: usize = 4096;
const MOST_BRANCHES: usize = 1024;
pub const MOST_DECLARATIONS: usize = 16_384;

/// How deep the tree of the expression in one pair of brackets may be.
#[derive(Default)]
struct Expression {
    /// Since the last comma.
    operators: usize,
    deepest_part: usize,
    deepest_earlier: usize,
}

impl Expression {
    fn depth(&self) -> usize {
        self.deepest_earlier.max(self.operators + self.deepest_part)
    }
}

pub fn check(tokens: &[Token<'_>]) -> Result<(), Mistake> {
    // Most declarations have too few tokens and brackets to exceed any limit.
    const { assert!(MOST_BRANCHES <= MOST_OPERATORS && MOST_BRACES <= MOST_BRACKETS) };
    let opens = |token: &&Token<'_>| matches!(token.text, "(" | "[" | "{");
    if tokens.len() <= MOST_BRANCHES && tokens.iter().filter(opens).count() <= MOST_BRACES {
        return Ok(());
    }
    let (mut expression, mut outer_expressions) = (Expression::default(), Vec::new());
    // Each `else` is one level deeper than its `if`.
    let (mut branches, mut outer_branches) = (0, Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" => outer_expressions.push(std::mem::take(&mut expression)),
            ")" | "]" => {
                let inner = expression.depth();
                expression = outer_expressions.pop().unwrap_or_default();
                expression.deepest_part = expression.deepest_part.max(inner);
                expression.operators += usize::from(token.text == "]");
            }
            "," => {
                expression =
                    Expression { deepest_earlier: expression.depth(), ..Default::default() };
            }
            ";" => expression = Expression::default(),
            "{" => {
                expression = Expression::default();
                outer_branches.push(branches);
            }
            "}" => {
                branches = outer_branches.pop().unwrap_or(0);
                if tokens.get(at + 1).is_none_or(|next| next.text != "else") {
                    branches = outer_branches.last().copied().unwrap_or(0);
                }
            }
            "else" => branches += 1,
            // The point of a number is no operator, and `&&` is one.
            "." if tokens[..at].last().is_some_and(Token::is_number) => {}
            "&" | "|" if tokens[..at].last().is_some_and(|last| last.text == token.text) => {}
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "." | "<" => {
                expression.operators += 1;
            }
            _ => continue,
        }
        let counts = [
            (outer_expressions.len(), MOST_BRACKETS, "brackets within each other"),
            (outer_branches.len(), MOST_BRACES, "braces within each other"),
            (expression.depth(), MOST_OPERATORS, "operators in a chain"),
            (branches, MOST_BRANCHES, "`else` branches in a chain"),
        ];
        if let Some((_, most, what)) = counts.into_iter().find(|(count, most, _)| count > most) {
            return Err(Mistake::at(token, exceeded(most, what)));
        }
    }
    Ok(())
}

pub fn exceeded(most: usize, what: &str) -> String {
    format!("this is over the limit of {most} {what}")
}
