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

use super::outline::Outline;
use super::token::{self, Token, UNROLL};
use super::{Diagnostic, Fragment, Linked};

/// A program that declares this name keeps its loops, to compile faster.
pub const KEEP_LOOPS: &str = "lanework_keep_loops";

const MOST_COPIES: u32 = 1024;
const MOST_BYTES: usize = 16 << 20;

pub fn emit(fragment: &Fragment, outline: &Outline, out: &mut Linked) -> Result<(), Diagnostic> {
    let mut tokens = token::tokens(fragment.text());
    if outline.declares(KEEP_LOOPS) {
        tokens.retain(|token| token.text != UNROLL);
    }
    emit_tokens(fragment, &tokens[token::directives_len(&tokens)..], outline, out)
}

fn emit_tokens<'a>(
    fragment: &Fragment,
    mut tokens: &'a [Token<'a>],
    outline: &Outline,
    out: &mut Linked,
) -> Result<(), Diagnostic> {
    loop {
        let (plain, marked) =
            tokens.split_at(token::position(tokens, UNROLL).unwrap_or(tokens.len()));
        if let (Some(first), Some(last)) = (plain.first(), plain.last()) {
            out.push(&fragment.text()[first.start..last.end()], fragment, first.line);
        }
        let Some(marker) = marked.first() else { return Ok(()) };
        let refuse = |message: &str| Diagnostic::at(fragment, marker.line, message);
        let unrolled = MarkedLoop::parse(marked, outline).map_err(refuse)?;
        for index in 0..unrolled.copies {
            out.push(&format!("{{ const {} = {index}u;", unrolled.variable), fragment, marker.line);
            emit_tokens(fragment, unrolled.body, outline, out)?;
            out.push("}", fragment, marker.line);
            if out.source().len() > MOST_BYTES {
                return Err(refuse("unrolling makes the program larger than 16 MiB"));
            }
        }
        tokens = unrolled.rest;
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
        let close = token::closing_brace(tokens).ok_or(FORM)?;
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
        let copies = token::integer(bound)
            .or_else(|| outline.constants.get(bound).copied())
            .filter(|&copies| copies <= MOST_COPIES)
            .ok_or("an unrolled loop's bound is a number up to 1024, or a constant set to one")?;
        let body = &tokens[open + 1..close];
        if body.iter().any(|token| matches!(token.text, "break" | "continue")) {
            return Err("an unrolled loop cannot hold `break` or `continue`");
        }
        Ok(Self { variable, copies, body, rest: &tokens[close + 1..] })
    }
}
