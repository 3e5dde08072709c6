//! Tells a declaration's local names from those of the module, and finds its marked loops.

use rustc_hash::{FxHashMap, FxHashSet};

use super::token::{self, Token, UNROLL, UNROLL_FOR_SPEED};
use super::{Mistake, Span};

#[derive(Default)]
pub struct Names {
    pub uses: Vec<Use>,
    pub locals: Vec<Span>,
    pub loops: Vec<MarkedLoop>,
}

/// A name or a path that no local declares.
#[derive(Clone, Copy)]
pub struct Use {
    pub path: Span,
    /// Whether it is a path, such as `a::b`.
    pub has_steps: bool,
    /// Whether `()` follows, as it does an accessor.
    pub is_bare_call: bool,
}

/// `/* @unroll */ for (var counter = 0u; counter < bound; counter++) { body }`
pub struct MarkedLoop {
    pub whole: Span,
    pub counter: Span,
    pub bound: Span,
    pub body: Span,
    pub is_for_speed: bool,
    /// The locals that the bound depends on, outermost first. `None` if one is no constant.
    pub constants: Option<Vec<LocalConstant>>,
}

#[derive(Clone, Copy)]
pub enum LocalConstant {
    /// A `const` statement.
    Declared(Span),
    /// The counter of a marked loop.
    Counter(Span),
}

struct Local<'a> {
    name: &'a str,
    constant: Option<(LocalConstant, &'a [Token<'a>])>,
}

#[derive(Default)]
struct Walk<'a> {
    names: Names,
    /// The first `in_scope` of them are visible. The rest are declared, and not yet in scope.
    locals: Vec<Local<'a>>,
    in_scope: usize,
    /// How many visible ones have each name.
    shadowed: FxHashMap<&'a str, u32>,
    /// How many were visible where each open block began, and whether it is a `for` statement.
    blocks: Vec<(usize, bool)>,
    is_struct: bool,
}

pub fn names_in<'a>(tokens: &'a [Token<'a>]) -> Result<Names, Mistake> {
    let (mut walk, mut rest) = (Walk::default(), tokens);
    // About as many as there are, so that a function's lists need not grow.
    let (uses, locals) = (tokens.len() / 10, tokens.len().min(512) / 20);
    walk.names.uses.reserve_exact(uses);
    walk.names.locals.reserve_exact(locals);
    walk.locals.reserve(locals);
    walk.shadowed.reserve(locals);
    while !rest.is_empty() {
        let taken = walk.step(rest)?;
        rest = &rest[taken.min(rest.len())..];
    }
    Ok(walk.names)
}

impl<'a> Walk<'a> {
    /// Returns how many of the tokens it has taken.
    fn step(&mut self, tokens: &'a [Token<'a>]) -> Result<usize, Mistake> {
        let (first, second) = (&tokens[0], token::text_at(tokens, 1));
        let enclosed_len = |at: usize, open, close| {
            token::enclosed(&tokens[at..], open, close).map_or(0, |inner| inner.len() + 2)
        };
        match first.text {
            UNROLL => self.add_loop(tokens)?,
            // Before anything else it is only a comment.
            UNROLL_FOR_SPEED if split_loop(tokens).is_some() => self.add_loop(tokens)?,
            "@" if matches!(second, "builtin" | "interpolate" | "diagnostic") => {
                return Ok(2 + enclosed_len(2, "(", ")"));
            }
            "@" | "." | "fn" | "alias" | "override"
                if tokens.get(1).is_some_and(Token::is_name) =>
            {
                return Ok(2);
            }
            "struct" => {
                self.is_struct = true;
                return Ok(2);
            }
            "let" | "var" | "const" => {
                let name_at = 1 + enclosed_len(1, "<", ">");
                if let Some(name) = tokens.get(name_at).filter(|_| !self.blocks.is_empty()) {
                    self.declare(name, tokens);
                }
                return Ok(name_at + 1);
            }
            "for" => self.blocks.push((self.in_scope, true)),
            "{" => {
                self.blocks.push((self.in_scope, false));
                self.bring_into_scope();
            }
            "}" => self.close_block(),
            ";" => self.bring_into_scope(),
            "if" | "else" | "return" | "true" | "false" => {}
            _ if !first.is_name() => {}
            _ if second == ":" && self.is_struct => {}
            _ if second == ":" && self.blocks.is_empty() => self.declare(first, &tokens[..1]),
            _ => return Ok(self.add_use(tokens)),
        }
        Ok(1)
    }

    fn add_use(&mut self, tokens: &[Token<'_>]) -> usize {
        let mut len = 1;
        while token::text_at(tokens, len) == "::" && tokens.get(len + 1).is_some_and(Token::is_name)
        {
            len += 2;
        }
        if len > 1 || !self.is_local(tokens[0].text) {
            let path = Span::from(&tokens[0]).to(&tokens[len - 1]);
            let is_bare_call = [len, len + 1].map(|at| token::text_at(tokens, at)) == ["(", ")"];
            self.names.uses.push(Use { path, has_steps: len > 1, is_bare_call });
        }
        len
    }

    fn is_local(&self, name: &str) -> bool {
        self.shadowed.get(name).is_some_and(|&count| count > 0)
    }

    /// `statement` begins with the keyword.
    fn declare(&mut self, name: &Token<'a>, statement: &'a [Token<'a>]) {
        let is_counter = self.names.loops.last().is_some_and(|last| last.counter == name.into());
        let constant = match statement[0].text {
            "const" => token::position(statement, ";").and_then(|end| {
                Some((
                    LocalConstant::Declared(Span::of(&statement[..=end])?),
                    &statement[2..end.max(2)],
                ))
            }),
            _ => is_counter.then_some((LocalConstant::Counter(name.into()), &statement[..0])),
        };
        self.names.locals.push(name.into());
        self.locals.push(Local { name: name.text, constant });
    }

    fn bring_into_scope(&mut self) {
        for local in &self.locals[self.in_scope..] {
            *self.shadowed.entry(local.name).or_default() += 1;
        }
        self.in_scope = self.locals.len();
    }

    /// A `for` statement ends with its body.
    fn close_block(&mut self) {
        let block = self.blocks.pop();
        let outer = self.blocks.pop_if(|(_, is_for)| *is_for).or(block);
        let still_visible = outer.map_or(0, |(visible, _)| visible);
        for local in self.locals.drain(still_visible..self.in_scope) {
            self.shadowed.entry(local.name).and_modify(|count| *count -= 1);
        }
        self.in_scope = still_visible;
    }

    fn add_loop(&mut self, tokens: &'a [Token<'a>]) -> Result<(), Mistake> {
        let refuse = |message| Mistake::at(&tokens[0], message);
        let (counter, bound, body, close) = split_loop(tokens).ok_or_else(|| {
            refuse("an unrolled loop has the form `for (var k = 0u; k < N; k++) { ... }`")
        })?;
        if body.iter().any(|token| matches!(token.text, "break" | "continue")) {
            return Err(refuse("an unrolled loop cannot hold `break` or `continue`"));
        }
        let is_fixed = names_among(bound).all(|name| name != counter.text);
        let constants = self.constants_for(bound).filter(|_| is_fixed);
        self.names.loops.push(MarkedLoop {
            whole: Span::from(&tokens[0]).to(close),
            counter: counter.into(),
            bound: Span::of(bound).unwrap_or_default(),
            body: Span::between(&body[0], close),
            is_for_speed: tokens[0].text == UNROLL_FOR_SPEED,
            constants,
        });
        Ok(())
    }

    /// The locals that `expression` depends on, or `None` if one is not a constant.
    fn constants_for(&self, expression: &'a [Token<'a>]) -> Option<Vec<LocalConstant>> {
        let locals_among = |tokens| names_among(tokens).filter(|name| self.is_local(name));
        let (mut wanted, mut found) =
            (FxHashSet::<_>::from_iter(locals_among(expression)), Vec::new());
        for local in self.locals[..self.in_scope].iter().rev() {
            if wanted.is_empty() {
                break;
            }
            if wanted.remove(local.name) {
                let (constant, value) = local.constant?;
                wanted.extend(locals_among(value));
                found.push(constant);
            }
        }
        found.reverse();
        Some(found)
    }
}

/// The names that are not members.
fn names_among<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a str> {
    let is_member = |at: usize| at > 0 && tokens[at - 1].text == ".";
    (0..tokens.len())
        .filter(move |&at| tokens[at].is_name() && !is_member(at))
        .map(|at| tokens[at].text)
}

/// The counter, the bound, the body with its opening brace, and the closing one.
fn split_loop<'a>(
    tokens: &'a [Token<'a>],
) -> Option<(&'a Token<'a>, &'a [Token<'a>], &'a [Token<'a>], &'a Token<'a>)> {
    let header = token::enclosed(tokens.get(2..)?, "(", ")").filter(|_| tokens[1].text == "for")?;
    let (start, rest) = header.split_at_checked(7)?;
    let (bound, step) = rest.split_at_checked(rest.len().checked_sub(4).filter(|&len| len > 0)?)?;
    let spells = |tokens: &[Token<'_>], words: &[&str]| tokens.iter().map(|t| &t.text).eq(words);
    let k = start[1].text;
    let is_sound =
        spells(start, &["var", k, "=", "0u", ";", k, "<"]) && spells(step, &[";", k, "+", "+"]);
    let block = &tokens[header.len() + 4..];
    let body_len = token::enclosed(block, "{", "}").filter(|_| is_sound)?.len();
    Some((&start[1], bound, &block[..=body_len], &block[body_len + 1]))
}
