//! Tokens, and ways to find things in a run of them.

use super::Lexer;

pub const UNROLL: &str = "/* @unroll */";
/// Marks a loop that indexes no array in registers, and so may stay rolled.
pub const UNROLL_FOR_SPEED: &str = "/* @unroll for speed */";

/// A word, a single punctuation mark, `::`, or an unroll marker.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The byte offset in the fragment.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_name(&self) -> bool {
        // The only tokens beyond ASCII are words.
        matches!(self.text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..])
    }

    pub fn is_number(&self) -> bool {
        matches!(self.text.as_bytes(), [b'0'..=b'9', ..])
    }
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    Lexer::new(source, 0).collect()
}

/// The text of token `at`, or nothing if there are too few.
pub fn text_at<'a>(tokens: &[Token<'a>], at: usize) -> &'a str {
    tokens.get(at).map_or("", |token| token.text)
}

/// The index of the first token that is `text`.
pub fn position(tokens: &[Token<'_>], text: &str) -> Option<usize> {
    tokens.iter().position(|token| token.text == text)
}

/// What lies between the first token, which must be `open`, and the `close` that matches it.
pub fn enclosed<'a>(tokens: &'a [Token<'a>], open: &str, close: &str) -> Option<&'a [Token<'a>]> {
    tokens.first().filter(|first| first.text == open)?;
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(token.text == open) - i32::from(token.text == close);
        depth == 0
    })?;
    Some(&tokens[1..end])
}

/// The items of a list of parameters, members, imports or arguments, without their commas.
pub fn list<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    // Within parentheses, `<` and `>` may be operators.
    let (mut brackets, mut angles) = (0, 0);
    let items = tokens.split(move |token| {
        match token.text {
            "(" | "{" => brackets += 1,
            ")" | "}" => brackets -= 1,
            "<" if brackets == 0 => angles += 1,
            ">" if brackets == 0 => angles -= 1,
            _ => {}
        }
        (brackets, angles, token.text) == (0, 0, ",")
    });
    items.filter(|item| !item.is_empty())
}

/// What lies between the parentheses of `@name(..)`.
pub fn attribute<'a>(tokens: &'a [Token<'a>], name: &str) -> Option<&'a [Token<'a>]> {
    let at = tokens.windows(2).position(|pair| (pair[0].text, pair[1].text) == ("@", name))?;
    Some(enclosed(&tokens[at + 2..], "(", ")").unwrap_or_default())
}
