//! Reads a fragment as far as linking needs: its imports, hooks and declarations, and the names that
//! each uses. Whatever else is wrong with it is left for the compiler to report.

mod forms;
mod imports;
pub mod limits;
mod scopes;
pub mod token;

pub use forms::{EntryPoint, Field, Form};
pub use scopes::{LocalConstant, MarkedLoop, Use};
use token::Token;

/// A range of a fragment's bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn of(tokens: &[Token<'_>]) -> Option<Self> {
        Some(Self { start: tokens.first()?.start, end: tokens.last()?.end() })
    }

    pub fn within(self, text: &str) -> &str {
        &text[self.start..self.end]
    }
}

impl From<&Token<'_>> for Span {
    fn from(token: &Token<'_>) -> Self {
        Self { start: token.start, end: token.end() }
    }
}

#[derive(Debug)]
pub struct Mistake {
    pub offset: usize,
    pub message: String,
}

impl Mistake {
    fn at(token: &Token<'_>, message: impl Into<String>) -> Self {
        Self { offset: token.start, message: message.into() }
    }
}

#[derive(Default)]
pub struct File {
    pub items: Vec<Item>,
    /// What it `enable`s.
    pub extensions: Vec<Span>,
    /// Its other directives.
    pub directives: Vec<Span>,
}

/// A declaration, a hook, or one name of an import.
pub struct Item {
    /// Empty if it has none.
    pub name: Span,
    pub form: Form,
    pub marks: Marks,
    /// Its WGSL, which follows the marks.
    pub code: Span,
    /// What lies between it and the item before.
    pub comments: Span,
    /// The module-scope names in its condition and its code, in order.
    pub uses: Vec<Use>,
    pub locals: Vec<Span>,
    /// In the order of their beginnings.
    pub loops: Vec<MarkedLoop>,
}

/// What is said to the linker: `@if(..)`, `@hook` and `public`.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub condition: Option<Span>,
    pub is_hook: bool,
    pub is_public: bool,
}

impl File {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let tokens = token::tokens(text);
        limits::check(&tokens)?;
        check_ends(&tokens)?;
        let (mut file, mut rest, mut last_end) = (Self::default(), &tokens[..], 0);
        while let Some(first) = rest.first() {
            let comments = Span { start: last_end, end: first.start };
            let (marks, condition, unmarked) = Marks::parse(rest);
            let (code, after) = unmarked.split_at(code_len(unmarked));
            let whole = Span::of(code).ok_or_else(|| Mistake::at(first, "this marks nothing"))?;
            (rest, last_end) = (after, whole.end);

            let item = |name, form, code| -> Result<Item, Mistake> {
                let scopes::Names { mut uses, locals, loops } = scopes::names_in(code)?;
                uses.splice(..0, scopes::names_in(condition)?.uses);
                Ok(Item { name, form, marks, code: whole, comments, uses, locals, loops })
            };
            match code[0].text {
                ";" => {}
                "enable" | "requires" | "diagnostic" if first.start != whole.start => {
                    return Err(Mistake::at(
                        first,
                        "a directive holds for the whole program, and takes no mark",
                    ));
                }
                "enable" => {
                    file.extensions
                        .extend(code[1..].iter().filter(|t| t.is_name()).map(Span::from));
                }
                "requires" | "diagnostic" => file.directives.push(whole),
                "import" => {
                    for (name, path) in imports::parse(code)? {
                        file.items.push(item(name, Form::Import(path), &[])?);
                    }
                }
                _ => {
                    let (name, form) = Form::parse(code);
                    if marks.is_hook
                        && !(form.can_be_hook() && token::position(code, "{").is_none())
                    {
                        return Err(Mistake::at(first, forms::HOOK_FORMS));
                    }
                    file.items.push(item(name, form, code)?);
                }
            }
        }
        Ok(file)
    }
}

impl Item {
    /// The indices of the `uses` that lie in `span`.
    pub fn uses_in(&self, span: Span) -> std::ops::Range<usize> {
        let before = |offset| self.uses.partition_point(|used| used.path.start < offset);
        before(span.start)..before(span.end)
    }

    /// Whether it has WGSL of its own to link.
    pub fn is_code(&self) -> bool {
        !self.marks.is_hook && !matches!(self.form, Form::Import(_))
    }
}

impl Marks {
    /// Also gives the condition's tokens, and those that follow the marks.
    fn parse<'a>(mut tokens: &'a [Token<'a>]) -> (Self, &'a [Token<'a>], &'a [Token<'a>]) {
        let (mut marks, mut condition) = (Self::default(), &tokens[..0]);
        loop {
            let enclosed = || token::enclosed(&tokens[2..], "(", ")").filter(|it| !it.is_empty());
            let len = match (token::text_at(tokens, 0), token::text_at(tokens, 1)) {
                ("public", _) => {
                    marks.is_public = true;
                    1
                }
                ("@", "hook") => {
                    marks.is_hook = true;
                    2
                }
                ("@", "if") if condition.is_empty() && enclosed().is_some() => {
                    condition = enclosed().unwrap_or_default();
                    marks.condition = Span::of(condition);
                    condition.len() + 4
                }
                _ => return (marks, condition, tokens),
            };
            tokens = &tokens[len..];
        }
    }
}

/// The tokens of the import or declaration that `tokens` begin with.
fn code_len(tokens: &[Token<'_>]) -> usize {
    let (ends_at_brace, mut depth) = (token::text_at(tokens, 0) != "import", 0);
    let last = tokens.iter().position(|token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        depth == 0 && (token.text == ";" || (ends_at_brace && token.text == "}"))
    });
    last.map_or(tokens.len(), |last| last + 1)
}

/// A brace or comment left open would otherwise be blamed on whatever is linked next.
fn check_ends(tokens: &[Token<'_>]) -> Result<(), Mistake> {
    let mut open_braces = Vec::new();
    for token in tokens {
        match token.text {
            "{" => open_braces.push(token),
            "}" if open_braces.pop().is_none() => {
                return Err(Mistake::at(token, "this `}` closes nothing"));
            }
            "/*" => return Err(Mistake::at(token, "this comment is never closed")),
            _ => {}
        }
    }
    match (open_braces.pop(), tokens.last()) {
        (Some(open), _) => Err(Mistake::at(open, "this `{` is never closed")),
        (_, Some(last)) if !matches!(last.text, ";" | "}") => {
            Err(Mistake::at(last, "expected `;` or `}` to end a declaration"))
        }
        _ => Ok(()),
    }
}
