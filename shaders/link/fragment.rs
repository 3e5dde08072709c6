use std::sync::Arc;

use super::token::{self, Token};

/// A piece of WGSL, with the name that errors in it are reported under.
#[derive(Clone, Debug)]
pub struct Fragment {
    name: Arc<str>,
    text: Arc<str>,
}

impl Fragment {
    /// Names a piece of WGSL, usually after its file. A byte-order mark is dropped.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.trim_start_matches('\u{feff}').into() }
    }

    /// The name that errors are reported under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The WGSL.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text without what may follow an expression: a semicolon and comments.
    #[doc(hidden)]
    pub fn expression(&self) -> &str {
        let tokens = token::tokens(&self.text);
        &self.text[..tokens.iter().rfind(|token| token.text != ";").map_or(0, Token::end)]
    }

    /// Whether it is from the library or generated, and not the user's.
    pub(super) fn is_ours(&self) -> bool {
        self.name.starts_with("shaders/wgsl/") || self.name.starts_with('<')
    }

    /// Whether the text declares any function, as opposed to being an expression.
    #[doc(hidden)]
    pub fn declares_functions(&self) -> bool {
        token::position(&token::tokens(&self.text), "fn").is_some()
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

/// Fragments of WGSL that together make one module. Their order does not matter.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Program {
    fragments: Vec<Fragment>,
}

impl Program {
    /// A program of one fragment, or of a string.
    pub fn new(source: impl Into<Fragment>) -> Self {
        Self::default().with(source)
    }

    /// Adds a fragment, unless one with the same text is already there.
    pub fn with(mut self, source: impl Into<Fragment>) -> Self {
        let fragment = source.into();
        if !self.fragments.iter().any(|linked| linked.text == fragment.text) {
            self.fragments.push(fragment);
        }
        self
    }

    /// Adds every fragment of `other`.
    pub fn with_all(self, other: Program) -> Self {
        other.fragments.into_iter().fold(self, Self::with)
    }

    /// Adds `const NAME = value`, which may size an array or bound an unrolled loop.
    pub fn with_constant(self, name: &str, value: u32) -> Self {
        self.with(Fragment::new("<constants>", &format!("const {name} = {value}u;")))
    }

    /// The fragments, in the order that they were added.
    #[doc(hidden)]
    pub fn fragments(&self) -> &[Fragment] {
        &self.fragments
    }
}

impl<T: Into<Fragment>> From<T> for Program {
    fn from(source: T) -> Self {
        Self::new(source)
    }
}

impl From<&Program> for Program {
    fn from(program: &Program) -> Self {
        program.clone()
    }
}
