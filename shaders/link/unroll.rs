//! Copies a fragment to the output, unrolling its marked loops.
//!
//! naga guards every loop against running forever, which stops drivers from unrolling it, and an
//! array indexed by a rolled loop lives in memory and not in registers. So
//!
//! ```wgsl
//! /* @unroll */ for (var k = 0u; k < N; k++) { body }
//! ```
//!
//! becomes `{ const k = 0u; body } { const k = 1u; body } ...`. The marker is a comment, so the
//! source is plain WGSL and means the same without the linker.

use super::limits::exceeded;
use super::outline::Outline;
use super::token::{self, Token, UNROLL, UNROLL_FOR_SPEED};
use super::{Diagnostic, Fragment, Linked};

/// A program that declares this name keeps its loops, to compile faster.
pub const KEEP_LOOPS: &str = "lanework_keep_loops";
/// A program that sets this to 1 keeps the loops that are unrolled only for speed.
pub const SHORT_CODE: &str = "lanework_short_code";

const MOST_COPIES: u32 = 1024;
const MOST_COPIES_IN_ALL: usize = 32_768;
const MOST_BYTES: usize = 16 << 20;

pub struct Unroller<'a> {
    outline: &'a Outline,
    out: &'a mut Linked,
    copies: usize,
}

impl<'a> Unroller<'a> {
    pub fn new(outline: &'a Outline, out: &'a mut Linked) -> Self {
        Self { outline, out, copies: 0 }
    }

    /// `text` is the fragment's, or a rewriting of it that keeps its lines.
    pub fn emit(&mut self, fragment: &Fragment, text: &str) -> Result<(), Diagnostic> {
        let mut tokens = token::tokens(text);
        if self.outline.value_of(SHORT_CODE) == Some(1) {
            tokens.retain(|token| token.text != UNROLL_FOR_SPEED);
        }
        for marker in tokens.iter_mut().filter(|token| token.text == UNROLL_FOR_SPEED) {
            marker.text = UNROLL;
        }
        if self.outline.declares(KEEP_LOOPS) {
            tokens.retain(|token| token.text != UNROLL);
        }
        self.emit_tokens(fragment, text, &tokens[token::directives_len(&tokens)..])
    }

    fn emit_tokens<'t>(
        &mut self,
        fragment: &Fragment,
        text: &str,
        mut tokens: &'t [Token<'t>],
    ) -> Result<(), Diagnostic> {
        loop {
            let (plain, marked) =
                tokens.split_at(token::position(tokens, UNROLL).unwrap_or(tokens.len()));
            if let (Some(first), Some(last)) = (plain.first(), plain.last()) {
                self.out.push(&text[first.start..last.end()], fragment, first.line);
            }
            let Some(marker) = marked.first() else { return Ok(()) };
            let refuse = |message: &str| Diagnostic::at(fragment, marker.line, message);
            let unrolled = MarkedLoop::parse(marked, self.outline).map_err(refuse)?;
            self.copies += unrolled.copies as usize;
            if self.copies > MOST_COPIES_IN_ALL {
                return Err(refuse(&exceeded(MOST_COPIES_IN_ALL, "unrolled copies in a program")));
            }
            for index in 0..unrolled.copies {
                let opening = format!("{{ const {} = {index}u;", unrolled.variable);
                self.out.push(&opening, fragment, marker.line);
                self.emit_tokens(fragment, text, unrolled.body)?;
                self.out.push("}", fragment, marker.line);
                if self.out.source().len() > MOST_BYTES {
                    return Err(refuse(&exceeded(MOST_BYTES >> 20, "MiB once unrolled")));
                }
            }
            tokens = unrolled.rest;
        }
    }
}

struct MarkedLoop<'a> {
    variable: &'a str,
    copies: u32,
    body: &'a [Token<'a>],
    rest: &'a [Token<'a>],
}

impl<'a> MarkedLoop<'a> {
    fn parse(tokens: &'a [Token<'a>], outline: &Outline) -> Result<Self, &'static str> {
        const FORM: &str = "an unrolled loop has the form `for (var k = 0u; k < N; k++) { ... }`";
        let open = token::position(tokens, "{").ok_or(FORM)?;
        let body = token::enclosed(&tokens[open..], "{", "}").ok_or(FORM)?;
        let header: Vec<_> = tokens[1..open].iter().map(|token| token.text).collect();
        let (variable, bound) = match header[..] {
            [
                "for",
                "(",
                "var",
                k,
                "=",
                "0u",
                ";",
                tested,
                "<",
                bound,
                ";",
                stepped,
                "+",
                "+",
                ")",
            ] if k == tested && k == stepped => (k, bound),
            _ => return Err(FORM),
        };
        let copies = outline
            .value_of(bound)
            .filter(|&copies| copies <= MOST_COPIES)
            .ok_or("an unrolled loop's bound is a number up to 1024, or a constant set to one")?;
        if body.iter().any(|token| matches!(token.text, "break" | "continue")) {
            return Err("an unrolled loop cannot hold `break` or `continue`");
        }
        Ok(Self { variable, copies, body, rest: &tokens[open + body.len() + 2..] })
    }
}
