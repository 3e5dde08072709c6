//! Reads a fragment as far as linking needs. Whatever else is wrong with it is left for the compiler to report.
//!
//! A program uses a small share of the files that it imports from, so they are read in two steps. `outline`
//! finds each [`Item`]'s name, marks and extent. Its [`Parts`] are read when they are first asked for.

mod forms;
mod imports;
mod lexer;
pub mod limits;
mod outline;
mod scopes;
pub mod token;

use std::sync::OnceLock;

pub use forms::{EntryPoint, Field, Form};
pub use lexer::Lexer;
pub use scopes::{LocalConstant, MarkedLoop, Use};
use token::Token;

/// A range of a fragment's bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(tokens: &[Token<'_>]) -> Option<Self> {
        Some(Self::from(tokens.first()?).to(tokens.last()?))
    }

    /// From the start of this to the end of `last`.
    pub fn to(self, last: &Token<'_>) -> Self {
        Self { end: Self::from(last).end, ..self }
    }

    /// What lies between two tokens.
    fn between(before: &Token<'_>, after: &Token<'_>) -> Self {
        Self { start: Self::from(before).end, end: Self::from(after).start }
    }

    pub fn within(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }

    pub fn lexer(self, text: &str) -> Lexer<'_> {
        Lexer::new(&text[..self.end as usize], self.start as usize)
    }

    fn tokens(self, text: &str) -> Vec<Token<'_>> {
        let mut tokens = Vec::with_capacity((self.end - self.start) as usize / 3 + 4);
        for token in self.lexer(text) {
            tokens.push(token);
        }
        tokens
    }
}

/// `outline` refuses a fragment that is too long for this.
impl From<&Token<'_>> for Span {
    fn from(token: &Token<'_>) -> Self {
        Self { start: token.start as u32, end: token.end() as u32 }
    }
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub offset: u32,
    pub message: String,
}

impl Mistake {
    fn at(token: &Token<'_>, message: impl Into<String>) -> Self {
        Self { offset: Span::from(token).start, message: message.into() }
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
    pub kind: Kind,
    pub marks: Marks,
    /// Its WGSL, which follows the marks.
    pub code: Span,
    /// What lies between it and the item before.
    pub comments: Span,
    parts: OnceLock<Box<Result<Parts, Mistake>>>,
}

/// What an item's keyword says that it is.
pub enum Kind {
    /// With its path, as `package/engine/tiles/TILE`.
    Import(Box<str>),
    Function,
    Struct,
    Alias,
    Constant,
    Override,
    Variable,
    /// An assertion, or what only the compiler can make sense of.
    Nameless,
}

/// What is said to the linker: `@if(..)`, `@hook` and `public`.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub condition: Option<Span>,
    pub is_hook: bool,
    pub is_public: bool,
}

/// What is in an item's code.
pub struct Parts {
    pub form: Form,
    /// The module-scope names, in order.
    pub uses: Vec<Use>,
    pub locals: Vec<Span>,
    /// In the order of their beginnings.
    pub loops: Vec<MarkedLoop>,
}

impl File {
    /// With the parts of every item, so that no mistake is left to be found.
    pub fn parse_whole(text: &str) -> Result<Self, Mistake> {
        let file = Self::outline(text)?;
        for item in file.items.iter().filter(|item| !matches!(item.kind, Kind::Import(_))) {
            item.parts(text).map_err(Mistake::clone)?;
        }
        Ok(file)
    }
}

impl Item {
    /// `text` is that of its file.
    pub fn parts(&self, text: &str) -> Result<&Parts, &Mistake> {
        self.parts.get_or_init(|| Box::new(self.read_parts(text))).as_ref().as_ref()
    }

    fn read_parts(&self, text: &str) -> Result<Parts, Mistake> {
        let code = self.code.tokens(text);
        limits::check(&code)?;
        let form = Form::parse(&self.kind, self.name, &code);
        if self.marks.is_hook && !(form.can_be_hook() && token::position(&code, "{").is_none()) {
            return Err(Mistake { offset: self.comments.end, message: forms::HOOK_FORMS.into() });
        }
        let scopes::Names { uses, locals, loops } = scopes::names_in(&code)?;
        Ok(Parts { form, uses, locals, loops })
    }

    /// Whether it has WGSL of its own to link.
    pub fn is_code(&self) -> bool {
        !self.marks.is_hook && !matches!(self.kind, Kind::Import(_))
    }
}

impl Parts {
    /// The indices of the `uses` that lie in `span`.
    pub fn uses_in(&self, span: Span) -> std::ops::Range<usize> {
        let before = |offset| self.uses.partition_point(|used| used.path.start < offset);
        before(span.start)..before(span.end)
    }
}

/// The names in an `@if`, which has no locals.
pub fn uses_in_condition(text: &str, condition: Span) -> Result<Vec<Use>, Mistake> {
    let tokens = condition.tokens(text);
    limits::check(&tokens)?;
    Ok(scopes::names_in(&tokens)?.uses)
}
