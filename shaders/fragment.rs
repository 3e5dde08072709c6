use std::sync::Arc;

use crate::link::token::{self, Token};

/// A piece of WGSL, with the name that errors in it are reported under.
#[derive(Clone, Debug)]
pub struct Fragment {
    name: Arc<str>,
    text: Arc<str>,
    is_library_file: bool,
}

impl Fragment {
    /// Names a piece of WGSL, usually after its file. A byte-order mark is dropped.
    pub fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.into(),
            text: text.trim_start_matches('\u{feff}').into(),
            is_library_file: false,
        }
    }

    pub(crate) fn library_file(name: &str, text: &str) -> Self {
        Self { is_library_file: true, ..Self::new(name, text) }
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

    /// The line on which the user's WGSL first binds something in group 0, and its text.
    #[doc(hidden)]
    pub fn users_line_in_group_0(&self) -> Option<(u32, &str)> {
        let tokens = token::tokens(if self.is_ours() { "" } else { &self.text });
        let is_group_0 = |at: &&[Token<'_>]| {
            (at[0].text, at[1].text) == ("@", "group") && token::integer(at[3].text) == Some(0)
        };
        let line = tokens.windows(4).find(is_group_0)?[0].line;
        Some((line, self.text.lines().nth(line as usize - 1)?.trim()))
    }

    /// Whether it is from the library or generated, and not the user's.
    pub(crate) fn is_ours(&self) -> bool {
        self.is_library_file || self.name.starts_with('<')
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
