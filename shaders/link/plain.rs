//! Plain constant expressions: arithmetic and comparisons of `u32`s, logic, `min`, `max` and `select`.
//!
//! Nearly all conditions and bounds are plain, and asking naga about each would be most of the time to link.
//! Whatever else an expression holds, and any overflow, makes it naga's to work out or to refuse.

use super::graph::{Graph, Id};
use super::resolve::Meaning;
use super::{Diagnostic, Result};
use crate::naga::Literal::{self, Bool, I32, U32};
use crate::syntax::token::Token;
use crate::syntax::{Kind, Lexer, Span, Use};

/// Of operands within operands, through brackets, constants and conditions alike.
const MOST_DEPTH: u32 = 64;

impl Graph<'_> {
    /// The value of `expression`, which names no local of the declaration `id`, if it is plain.
    pub fn plain_value(&mut self, id: Id, expression: Span) -> Result<Option<Literal>> {
        let mut mistake = None;
        let mut reader = Reader::new(self, &mut mistake, id, expression);
        let value = reader.expression().filter(|_| reader.next.is_none());
        mistake.map_or(Ok(value), Err)
    }
}

/// Each method that gives a value reads one rule of WGSL's grammar.
struct Reader<'r, 'a> {
    graph: &'r mut Graph<'a>,
    mistake: &'r mut Option<Diagnostic>,
    id: Id,
    lexer: Lexer<'a>,
    next: Option<Token<'a>>,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(
        graph: &'r mut Graph<'a>,
        mistake: &'r mut Option<Diagnostic>,
        id: Id,
        span: Span,
    ) -> Self {
        let mut lexer = span.lexer(graph.declarations[id].fragment.text());
        Self { graph, mistake, id, next: lexer.next(), lexer }
    }

    fn take(&mut self) -> Option<Token<'a>> {
        std::mem::replace(&mut self.next, self.lexer.next())
    }

    /// Takes `mark` if it comes next. One of two characters is two tokens, with nothing between.
    fn takes<const N: usize>(&mut self, mark: &[u8; N]) -> bool {
        let is_next = self
            .next
            .is_some_and(|next| self.lexer.text_from(&next).as_bytes().first_chunk() == Some(mark));
        if is_next {
            (0..N).for_each(|_| _ = self.take());
        }
        is_next
    }

    fn until(&mut self, end: &[u8; 1]) -> Option<Literal> {
        self.expression().filter(|_| self.takes(end))
    }

    fn expression(&mut self) -> Option<Literal> {
        let mut value = self.comparison()?;
        // WGSL does not mix the two.
        let needs_all = self.next.is_some_and(|next| next.text == "&");
        while self.takes(if needs_all { b"&&" } else { b"||" }) {
            let (left, right) = (flag(value)?, flag(self.comparison()?)?);
            value = Bool(if needs_all { left && right } else { left || right });
        }
        Some(value)
    }

    fn comparison(&mut self) -> Option<Literal> {
        let left = self.sum_or_shift()?;
        let holds: fn(&u32, &u32) -> bool = match () {
            _ if self.takes(b"==") => u32::eq,
            _ if self.takes(b"!=") => u32::ne,
            _ if self.takes(b"<=") => u32::le,
            _ if self.takes(b">=") => u32::ge,
            _ if self.takes(b"<") => u32::lt,
            _ if self.takes(b">") => u32::gt,
            _ => return Some(left),
        };
        Some(Bool(holds(&number(left)?, &number(self.sum_or_shift()?)?)))
    }

    fn sum_or_shift(&mut self) -> Option<Literal> {
        let first = self.operand()?;
        if self.takes(b"<<") {
            let factor = 2u32.checked_pow(number(self.operand()?)?)?;
            return factor.checked_mul(number(first)?).map(U32);
        }
        let mut sum = self.product_from(first)?;
        while let Some(Token { text: "+" | "-", .. }) = self.next {
            let (sign, next) = (self.take()?.text, self.operand()?);
            sum = arithmetic(sum, sign, self.product_from(next)?)?;
        }
        Some(sum)
    }

    fn product_from(&mut self, mut product: Literal) -> Option<Literal> {
        while let Some(Token { text: "*" | "/" | "%", .. }) = self.next {
            product = arithmetic(product, self.take()?.text, self.operand()?)?;
        }
        Some(product)
    }

    fn operand(&mut self) -> Option<Literal> {
        let first = self.take().filter(|_| self.graph.plain_depth < MOST_DEPTH)?;
        self.graph.plain_depth += 1;
        let value = match first.text {
            "(" => self.until(b")"),
            "!" => self.operand().and_then(flag).map(|flag| Bool(!flag)),
            "true" | "false" => Some(Bool(first.text == "true")),
            _ if first.is_name() => self.named(first),
            // WGSL has no leading zeros.
            digits if matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) => None,
            digits => match digits.strip_suffix('u') {
                Some(digits) => digits.parse().ok().map(U32),
                None => digits.parse().ok().map(I32),
            },
        };
        self.graph.plain_depth -= 1;
        value
    }

    fn named(&mut self, first: Token<'a>) -> Option<Literal> {
        let mut path = Span::from(&first);
        while let Some(Token { text: "::", .. }) = self.next {
            self.take();
            path = path.to(&self.take().filter(Token::is_name)?);
        }
        let used = Use { path, has_steps: path != Span::from(&first), is_bare_call: false };
        match self.graph.meaning_of(self.id, &used) {
            Ok(Some(Meaning::Declared(id))) => self.constant(id),
            Ok(None) if self.takes(b"(") => self.built_in(first.text),
            other => {
                *self.mistake = other.err();
                None
            }
        }
    }

    fn constant(&mut self, id: Id) -> Option<Literal> {
        let item = self.graph.declarations[id].item;
        if let (None, Kind::Constant) = (self.graph.known[id].value, &item.kind) {
            let rest = Span { start: item.name.end, ..item.code };
            let mut reader = Reader::new(self.graph, self.mistake, id, rest);
            self.graph.known[id].value = reader.takes(b"=").then(|| reader.until(b";")).flatten();
        }
        self.graph.known[id].value
    }

    fn built_in(&mut self, name: &str) -> Option<Literal> {
        // Comparisons are left out, since `a < b, c > d` is a template list.
        let mut argument = |end| self.sum_or_shift().filter(|_| self.takes(end));
        let first = number(argument(b",")?)?;
        Some(U32(match name {
            "min" => first.min(number(argument(b")")?)?),
            "max" => first.max(number(argument(b")")?)?),
            "select" => [first, number(argument(b",")?)?][usize::from(flag(argument(b")")?)?)],
            _ => return None,
        }))
    }
}

fn arithmetic(left: Literal, operator: &str, right: Literal) -> Option<Literal> {
    let apply = match operator {
        "+" => u32::checked_add,
        "-" => u32::checked_sub,
        "*" => u32::checked_mul,
        "/" => u32::checked_div,
        _ => u32::checked_rem,
    };
    apply(number(left)?, number(right)?).map(U32)
}

fn number(value: Literal) -> Option<u32> {
    if let U32(number) = value { Some(number) } else { None }
}

fn flag(value: Literal) -> Option<bool> {
    if let Bool(flag) = value { Some(flag) } else { None }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::Program;

    /// Mostly well typed, and with no regard for WGSL's rules on which operators may meet.
    fn expression(rng: &mut Rng, is_flag: bool, depth: u32) -> String {
        let forms: &[&str] = match (is_flag != (rng.u32(..40) == 0), depth) {
            (false, 0) => {
                &["0u", "1u", "2u", "7u", "31u", "32u", "4294967295u", "N", "lib::M", "3", "07u"]
            }
            (true, 0) => &["true", "false", "YES", "lib::NO"],
            (false, _) => &[
                "#",
                "(#)",
                "# + #",
                "#-#",
                "# * #",
                "# / #",
                "# % #",
                "# << #",
                "# >> #",
                "# & #",
                "min(#, #)",
                "max(#, #)",
                "select(#, #, ?)",
            ],
            (true, _) => &[
                "?", "(?)", "!?", "? && ?", "? || ?", "? & & ?", "# == #", "# != #", "# < #",
                "#<=#", "# > #", "# >= #", "# < = #",
            ],
        };
        let form = forms[rng.usize(..forms.len())];
        let fill = |mark| match mark {
            '#' | '?' => expression(rng, mark == '?', depth - 1),
            _ => mark.to_string(),
        };
        form.chars().map(fill).collect()
    }

    #[test]
    fn a_plain_value_is_the_one_that_naga_finds() {
        let (mut rng, mut plain_ones) = (Rng::with_seed(1), 0);
        for round in 0..4000 {
            let text = expression(&mut rng, round % 2 == 0, 1 + round % 3);
            // naga is asked about a constant that has a type.
            let ty = if round % 2 == 0 { "bool" } else { "u32" };
            let source = format!(
                "@if(PLAIN) fn a() {{}} @if(TYPED) fn b() {{}} const N = 5u; const YES = N > 1u;
                const PLAIN = {text}; const TYPED: {ty} = {text};"
            );
            let program =
                Program::new(source).with_module("lib", "const M = 12u; const NO = false;");
            let mut graph = Graph::new(&program, false).unwrap();
            let [plain, typed] =
                [0, 1].map(|id| graph.declarations[id].item.marks.condition.unwrap());
            match (graph.plain_value(0, plain).unwrap(), ty) {
                (Some(value @ Literal::Bool(_)), "bool")
                | (Some(value @ Literal::U32(_)), "u32") => {
                    assert_eq!(graph.evaluate(1, typed, &[]).unwrap(), Some(value), "{text}");
                    assert_eq!(graph.evaluated.len(), 1);
                    plain_ones += 1;
                }
                _ => {}
            }
        }
        assert!(plain_ones > 1000, "{plain_ones}");
    }
}
