//! Divides a fragment into items, and lexes no more of each than its marks, keyword and name.

use std::iter;
use std::sync::OnceLock;

use super::token::Token;
use super::{File, Item, Kind, Lexer, Marks, Mistake, Span, imports, limits};

impl File {
    pub fn outline(text: &str) -> Result<Self, Mistake> {
        if u32::try_from(text.len()).is_err() {
            return Err(Mistake { offset: 0, message: limits::exceeded(4, "GiB in a fragment") });
        }
        let (mut file, mut last_end) = (Self::default(), 0);
        // Room that is never written to costs nothing, and what is left is given back.
        file.items.reserve_exact(text.len().min(1 << 14) / 32 + 1);
        loop {
            let mut lexer = Lexer::new(text, last_end as usize);
            let Some(first) = lexer.next() else {
                file.items.shrink_to_fit();
                return Ok(file);
            };
            let (marks, unmarked) = marks_from(first, &mut lexer)?;
            let comments = Span { start: last_end, end: Span::from(&first).start };
            let code = Span::from(&unmarked).to(&last_of_item(text, unmarked)?);
            last_end = code.end;

            let item =
                |(name, kind)| Item { name, kind, marks, code, comments, parts: OnceLock::new() };
            match unmarked.text {
                ";" => {}
                "enable" | "requires" | "diagnostic" if first.start != unmarked.start => {
                    let message = "a directive holds for the whole program, and takes no mark";
                    return Err(Mistake::at(&first, message));
                }
                "enable" => {
                    let names = code.tokens(text).into_iter().skip(1).filter(Token::is_name);
                    file.extensions.extend(names.map(|name| Span::from(&name)));
                }
                "requires" | "diagnostic" => file.directives.push(code),
                "import" => imports::parse(&code.tokens(text), &mut |name, path| {
                    file.items.push(item((name, Kind::Import(path.into()))));
                })?,
                _ => {
                    let nameless = (Span { end: code.start, ..code }, Kind::Nameless);
                    let named = name_and_kind(iter::once(unmarked).chain(lexer));
                    file.items.push(item(named.unwrap_or(nameless)));
                }
            }
        }
    }
}

/// Also gives the token that follows the marks.
fn marks_from<'a>(first: Token<'a>, lexer: &mut Lexer<'a>) -> Result<(Marks, Token<'a>), Mistake> {
    let (mut marks, mut token) = (Marks::default(), first);
    loop {
        let mut ahead = lexer.clone();
        match token.text {
            "public" => marks.is_public = true,
            "@" => match ahead.next().map(|name| name.text) {
                Some("hook") => marks.is_hook = true,
                Some("if") if marks.condition.is_none() => {
                    let unsound =
                        || Mistake::at(&token, "a condition has the form `@if(EXPRESSION)`");
                    marks.condition = Some(condition(&mut ahead).ok_or_else(unsound)?);
                }
                _ => return Ok((marks, token)),
            },
            _ => return Ok((marks, token)),
        }
        *lexer = ahead;
        token = lexer.next().ok_or_else(|| Mistake::at(&first, "this marks nothing"))?;
    }
}

/// What is in the parentheses that come next.
fn condition(lexer: &mut Lexer<'_>) -> Option<Span> {
    lexer.next().filter(|open| open.text == "(")?;
    let (mut inner, mut depth) = (None::<Span>, 1);
    for token in lexer {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        if depth == 0 {
            return inner;
        }
        inner = Some(inner.unwrap_or((&token).into()).to(&token));
    }
    None
}

fn name_and_kind<'a>(code: impl Iterator<Item = Token<'a>>) -> Option<(Span, Kind)> {
    let mut head = code.take_while(|token| !matches!(token.text, "{" | "}" | ";"));
    let kind = head.find_map(|token| match token.text {
        "fn" => Some(Kind::Function),
        "struct" => Some(Kind::Struct),
        "alias" => Some(Kind::Alias),
        "const" => Some(Kind::Constant),
        "override" => Some(Kind::Override),
        "var" => Some(Kind::Variable),
        _ => None,
    })?;
    let name = match head.next()? {
        Token { text: "<", .. } => head.skip_while(|token| token.text != ">").nth(1)?,
        name => name,
    };
    name.is_name().then(|| (Span::from(&name), kind))
}

/// The last token of the import or declaration that begins with `first`. A brace or comment left open would
/// otherwise be blamed on whatever is linked next.
fn last_of_item<'a>(text: &'a str, first: Token<'a>) -> Result<Token<'a>, Mistake> {
    let (mut lexer, mut depth) = (Lexer::new(text, first.start), 0u32);
    loop {
        // A slash may begin a comment, which the lexer then passes over.
        lexer.leap_to(if depth == 0 { *b"{}/;" } else { *b"{}//" });
        let Some(token) = lexer.next() else { break };
        match token.text {
            "{" => depth += 1,
            "}" if depth == 0 => return Err(Mistake::at(&token, "this `}` closes nothing")),
            "}" if depth > 1 || first.text == "import" => depth -= 1,
            "}" => return Ok(token),
            ";" if depth == 0 => return Ok(token),
            "/*" => return Err(Mistake::at(&token, "this comment is never closed")),
            _ => {}
        }
    }
    Err(unfinished(Lexer::new(text, first.start), first))
}

fn unfinished<'a>(item: Lexer<'a>, mut last: Token<'a>) -> Mistake {
    let mut open_braces = Vec::new();
    for token in item {
        match token.text {
            "{" => open_braces.push(token),
            "}" => _ = open_braces.pop(),
            _ => {}
        }
        last = token;
    }
    match open_braces.pop() {
        Some(open) => Mistake::at(&open, "this `{` is never closed"),
        None => Mistake::at(&last, "expected `;` or `}` to end a declaration"),
    }
}
