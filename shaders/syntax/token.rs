//! Just enough of a WGSL lexer to find names, brackets and the unroll markers outside comments.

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
        self.text.starts_with(is_word_char) && !self.is_number()
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

/// Outside comments, WGSL has nothing beyond ASCII but the letters of names, and spaces.
fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_space(c))
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

fn ends_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut found, mut start) = (Vec::with_capacity(source.len() / 4 + 4), 0);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let (len, is_token) = match first {
            _ if is_word_char(first) => {
                (rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()), true)
            }
            '/' if rest.starts_with(UNROLL) => (UNROLL.len(), true),
            '/' if rest.starts_with(UNROLL_FOR_SPEED) => (UNROLL_FOR_SPEED.len(), true),
            '/' if rest.starts_with("//") => (rest.find(ends_line).unwrap_or(rest.len()), false),
            '/' if rest.starts_with("/*") => match block_comment_len(rest) {
                Some(len) => (len, false),
                None => {
                    found.push(Token { text: &rest[..2], start });
                    break;
                }
            },
            ':' if rest.starts_with("::") => (2, true),
            _ => (first.len_utf8(), !is_space(first)),
        };
        if is_token {
            found.push(Token { text: &rest[..len], start });
        }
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
