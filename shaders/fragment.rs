use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::package::Package;
use crate::syntax::{File, Mistake, token};

/// A piece of WGSL, with the name that errors in it are reported under.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// let square = Fragment::new("square.wgsl", "x * x").or_function("fn square(x: f32) -> f32");
/// assert!(square.text().contains("fn square"));
/// ```
#[derive(Clone)]
pub struct Fragment {
    source: Arc<Source>,
}

struct Source {
    name: Box<str>,
    text: Text,
    author: Author,
    parsed: OnceLock<Result<File, Mistake>>,
}

enum Text {
    Shared(Arc<str>),
    /// A package's file, which stays where it is.
    Static(&'static str),
}

#[derive(Clone, Copy)]
enum Author {
    /// All of it is compiled, so that every mistake is reported.
    User,
    /// Only what is used is compiled, here and in a package.
    Generator,
    Package(&'static Package),
}

impl Fragment {
    /// Names a piece of WGSL, usually after its file. A byte-order mark is dropped.
    pub fn new(name: &str, text: &str) -> Self {
        Self::by(Author::User, name, text)
    }

    pub(crate) fn generated(name: &str, text: &str) -> Self {
        Self::by(Author::Generator, name, text)
    }

    pub(crate) fn in_package(package: &'static Package, name: &str, text: &str) -> Self {
        Self::by(Author::Package(package), name, text)
    }

    pub(crate) fn file_of(package: &'static Package, name: String, text: &'static str) -> Self {
        Self::of(Author::Package(package), name.into(), Text::Static(without_mark(text)))
    }

    fn by(author: Author, name: &str, text: &str) -> Self {
        Self::of(author, name.into(), Text::Shared(without_mark(text).into()))
    }

    fn of(author: Author, name: Box<str>, text: Text) -> Self {
        Self { source: Arc::new(Source { name, text, author, parsed: OnceLock::new() }) }
    }

    /// The name that errors are reported under.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The WGSL.
    pub fn text(&self) -> &str {
        match &self.source.text {
            Text::Shared(text) => text,
            Text::Static(text) => text,
        }
    }

    /// This fragment if it declares functions. Otherwise it is an expression, and the result is a
    /// function of this `signature` that returns it. That lets your users write `item > 0.5`. Structs,
    /// constants and variables may stand before the expression.
    #[must_use]
    pub fn or_function(&self, signature: &str) -> Self {
        const DECLARATIONS: [&str; 5] = ["struct", "const", "alias", "var", "@"];
        let tokens = token::tokens(self.text());
        if token::position(&tokens, "fn").is_some() {
            return self.clone();
        }
        let end = tokens.iter().rfind(|token| token.text != ";").map_or(0, token::Token::end);
        let declares = tokens.first().is_some_and(|first| DECLARATIONS.contains(&first.text));
        let ends_one =
            |token: &&token::Token<'_>| token.start < end && matches!(token.text, ";" | "}");
        let start = tokens.iter().rfind(ends_one).filter(|_| declares).map_or(0, token::Token::end);
        let (declarations, expression) = self.text()[..end].split_at(start);
        // With no line of its own, so that the expression keeps its line numbers.
        Self::new(self.name(), &format!("{declarations}{signature} {{ return {expression}; }}"))
    }

    /// All that decides what it links to.
    pub(crate) fn content(&self) -> [Arc<str>; 2] {
        let author = match self.source.author {
            Author::User => "user".into(),
            Author::Generator => "generator".into(),
            Author::Package(package) => format!("{package:p}").into(),
        };
        match &self.source.text {
            Text::Shared(text) => [author, text.clone()],
            // Its address and length stand for it, under an author that no shared text has.
            Text::Static(text) => {
                [format!("{author} {:p} {}", text.as_ptr(), text.len()).into(), "".into()]
            }
        }
    }

    /// The same text means another thing in another package.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let package = |of: &Self| of.package().map(std::ptr::from_ref);
        self.text() == other.text() && package(self) == package(other)
    }

    pub(crate) fn is_users(&self) -> bool {
        matches!(self.source.author, Author::User)
    }

    pub(crate) fn package(&self) -> Option<&'static Package> {
        if let Author::Package(package) = self.source.author { Some(package) } else { None }
    }

    pub(crate) fn parsed(&self) -> Result<&File, &Mistake> {
        let parse = if self.is_users() { File::parse_whole } else { File::outline };
        self.source.parsed.get_or_init(|| parse(self.text())).as_ref()
    }

    /// The line, from 1, of the byte at `offset`.
    pub(crate) fn line_at(&self, offset: u32) -> u32 {
        1 + self.text()[..offset as usize].matches('\n').count() as u32
    }
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

impl fmt::Debug for Fragment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fragment").field("name", &self.name()).field("text", &self.text()).finish()
    }
}

impl From<&str> for Fragment {
    fn from(text: &str) -> Self {
        Self::new("wgsl", text)
    }
}

impl From<String> for Fragment {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}
