use std::fmt;

use crate::Fragment;

/// A mistake in WGSL, at its place in the fragment that holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The fragment's name.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The text of that line.
    pub source_line: String,
    /// What is wrong.
    pub message: String,
}

impl Diagnostic {
    pub(super) fn at(fragment: &Fragment, offset: u32, message: &str) -> Self {
        Self::on_line(fragment, fragment.line_at(offset), message)
    }

    pub(super) fn on_line(fragment: &Fragment, line: u32, message: &str) -> Self {
        let source_line = fragment.text().lines().nth(line as usize - 1).unwrap_or_default();
        Self {
            file: fragment.name().to_owned(),
            line,
            source_line: shortened(source_line.trim(), 200),
            message: shortened(message, 1000),
        }
    }
}

/// Generated WGSL can be one line of any length, and compilers quote it.
fn shortened(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((cut, _)) => format!("{} ...", &text[..cut]),
        None => text.to_owned(),
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}\n    {}", self.file, self.line, self.message, self.source_line)
    }
}

impl std::error::Error for Diagnostic {}
