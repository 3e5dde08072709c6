//! Just enough of a WGSL lexer to find names, braces and the unroll marker outside comments.

pub const UNROLL: &str = "/* @unroll */";
/// Marks a loop that indexes no array in registers, and so may stay rolled.
pub const UNROLL_FOR_SPEED: &str = "/* @unroll for speed */";

/// A word, a single punctuation mark, or a marker of a loop to unroll.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The byte offset in the fragment.
    pub start: usize,
    /// From 1.
    pub line: u32,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_word_char)
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let (mut start, mut line) = (0, 1);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let (len, is_token) = if rest.starts_with(UNROLL) {
            (UNROLL.len(), true)
        } else if rest.starts_with(UNROLL_FOR_SPEED) {
            (UNROLL_FOR_SPEED.len(), true)
        } else if rest.starts_with("//") {
            (rest.find(['\n', '\r']).unwrap_or(rest.len()), false)
        } else if rest.starts_with("/*") {
            let Some(len) = block_comment_len(rest) else {
                found.push(Token { text: &rest[..2], start, line });
                break;
            };
            (len, false)
        } else if is_word_char(first) {
            (rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()), true)
        } else {
            (first.len_utf8(), !first.is_whitespace())
        };
        if is_token {
            found.push(Token { text: &rest[..len], start, line });
        }
        line += rest[..len].matches('\n').count() as u32;
        start += len;
    }
    found
}

/// Block comments nest. One that never closes is left as the last token, `/*`.
fn block_comment_len(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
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

/// The items of a list of parameters, members or arguments, each with the comma that follows it.
pub fn list<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    let mut depth = 0;
    tokens.split_inclusive(move |token| {
        depth += i32::from(matches!(token.text, "(" | "<"));
        depth -= i32::from(matches!(token.text, ")" | ">"));
        depth == 0 && token.text == ","
    })
}

pub fn without_comma<'a>(item: &'a [Token<'a>]) -> &'a [Token<'a>] {
    match item {
        [rest @ .., Token { text: ",", .. }] => rest,
        _ => item,
    }
}

/// The module-scope declarations, each with its attributes.
pub fn declarations<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    let mut depth = 0;
    tokens.split_inclusive(move |token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        depth == 0 && matches!(token.text, ";" | "}")
    })
}

/// The number of tokens in the directives that open a fragment.
pub fn directives_len(tokens: &[Token<'_>]) -> usize {
    let mut len = 0;
    while tokens.get(len).is_some_and(|t| matches!(t.text, "enable" | "requires" | "diagnostic")) {
        match position(&tokens[len..], ";") {
            Some(end) => len += end + 1,
            None => break,
        }
    }
    len
}

/// The value of a decimal `u32` literal.
pub fn integer(text: &str) -> Option<u32> {
    text.trim_end_matches('u').parse().ok()
}
