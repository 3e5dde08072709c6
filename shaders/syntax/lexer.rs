//! Just enough of a WGSL lexer to find names, brackets and the unroll markers outside comments.

use super::token::{Token, UNROLL, UNROLL_FOR_SPEED};

/// The tokens of `source` from the byte `at` on.
#[derive(Clone)]
pub struct Lexer<'a> {
    source: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, at: usize) -> Self {
        Self { source, at }
    }

    /// `token`, and all that follows it.
    pub fn text_from(&self, token: &Token<'_>) -> &'a str {
        &self.source[token.start..]
    }

    /// Moves on to the next of these ASCII bytes. Unless `/` is one, that may be in a comment.
    pub fn leap_to(&mut self, marks: [u8; 4]) {
        let is_mark = |byte| marks.iter().fold(false, |any, &mark| any | (mark == byte));
        self.at += distance_to(&self.source.as_bytes()[self.at..], is_mark);
    }

    /// The next token, of any kind.
    fn next_in_full(&mut self) -> Option<Token<'a>> {
        loop {
            let start = self.at + run_len(&self.source.as_bytes()[self.at..], Class::Space);
            let rest = &self.source[start..];
            let (len, is_token) = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => (line_len(rest), false),
                [b'/', b'*', ..] => match block_comment(rest) {
                    Some(all) => (all.len(), matches!(all, UNROLL | UNROLL_FOR_SPEED)),
                    None => {
                        self.at = self.source.len();
                        return Some(Token { text: "/*", start });
                    }
                },
                [b':', b':', ..] => (2, true),
                [first, ..] => match rest.find(|c| !is_word_char(c)) {
                    Some(0) => (rest.ceil_char_boundary(1), first.is_ascii()),
                    len => (len.unwrap_or(rest.len()), true),
                },
            };
            self.at = start + len;
            if is_token {
                return Some(Token { text: &rest[..len], start });
            }
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    /// Nearly every token is an ASCII word or a mark, and is found here with no call.
    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.source.as_bytes();
        let start = self.at + run_len(&bytes[self.at..], Class::Space);
        let rest = &bytes[start..];
        let len = match (Class::of(*rest.first()?), rest) {
            (Class::Word, _) => run_len(rest, Class::Word),
            (Class::Mark, [b':', b':', ..]) => 2,
            (Class::Mark, _) => 1,
            _ => return self.next_in_full(),
        };
        if rest.get(len).is_some_and(|after| !after.is_ascii()) {
            return self.next_in_full();
        }
        self.at = start + len;
        Some(Token { text: &self.source[start..self.at], start })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Space,
    Word,
    Mark,
    /// It may begin a comment, or is part of a character beyond ASCII.
    Other,
}

impl Class {
    fn of(byte: u8) -> Self {
        static ALL: [Class; 256] = {
            let (mut all, mut byte) = ([Class::Other; 256], 0u8);
            while byte.is_ascii() {
                all[byte as usize] = match byte {
                    b' ' | b'\t'..=b'\r' => Class::Space,
                    b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => Class::Word,
                    b'/' => Class::Other,
                    _ => Class::Mark,
                };
                byte += 1;
            }
            all
        };
        ALL[usize::from(byte)]
    }
}

fn run_len(bytes: &[u8], class: Class) -> usize {
    bytes.iter().position(|&byte| Class::of(byte) != class).unwrap_or(bytes.len())
}

/// To the first byte that is wanted, or to the end. It compiles to vector instructions, for long ways.
fn distance_to(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> usize {
    let (chunks, last) = bytes.as_chunks::<16>();
    for (index, chunk) in chunks.iter().enumerate() {
        let mut found = [0; 16];
        for (flag, &byte) in found.iter_mut().zip(chunk) {
            *flag = u8::from(is_wanted(byte)).wrapping_neg();
        }
        let found = u128::from_le_bytes(found);
        if found != 0 {
            return 16 * index + found.trailing_zeros() as usize / 8;
        }
    }
    16 * chunks.len() + last.iter().take_while(|&&byte| !is_wanted(byte)).count()
}

/// Outside comments, WGSL has nothing beyond ASCII but the letters of names, and spaces.
fn is_word_char(c: char) -> bool {
    let is_space = || c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}');
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_space())
}

fn line_len(text: &str) -> usize {
    let ends_line = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let printable = distance_to(text.as_bytes(), |byte| byte.cast_signed() < 0x20);
    text[printable..].find(ends_line).map_or(text.len(), |more| printable + more)
}

/// Block comments nest. One that never closes is left as the last token, `/*`.
fn block_comment(text: &str) -> Option<&str> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(&text[..at + 2]),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}
