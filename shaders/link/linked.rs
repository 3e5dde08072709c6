use std::collections::HashMap;
use std::fmt;

use super::outline::Outline;
use super::{Accessors, Fragment, Target, token};

/// The functions that the library asks of users.
const HOOKS: [(&str, &str); 4] = [
    ("keep", "fn keep(item: T, index: u32) -> bool"),
    ("map", "fn map(item: In, index: u32) -> Out"),
    ("identity", "fn identity() -> T"),
    ("combine", "fn combine(a: T, b: T) -> T"),
];

/// The function that every collective comes down to.
pub const COLLECTIVE_SCAN: &str = "lanework_scan";

/// The text of a linked module, with the way back from each line to its fragment.
#[derive(Clone, Debug)]
pub struct Linked {
    source: String,
    /// Where each piece of the source starts, and the fragment and line that it came from.
    origins: Vec<(usize, Fragment, u32)>,
    /// Where the user declares each name.
    declared_by_user: HashMap<String, (Fragment, u32)>,
    accessors: Accessors,
    uses_subgroups: bool,
    collective_threads: Option<u32>,
}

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

impl Linked {
    /// Starts the module with its directives.
    pub(super) fn new(outline: &Outline, accessors: Accessors, target: Target) -> Self {
        let mut extensions = outline.extensions.clone();
        // naga refuses `enable subgroups`, and browsers demand it.
        extensions.remove("subgroups");
        let uses_subgroups = outline.uses_builtin(|name| {
            name.strip_prefix("subgroup").is_some_and(|rest| rest.starts_with(char::is_uppercase))
                || matches!(name, "subgroup_invocation_id" | "num_subgroups")
        }) || outline.extensions.contains("subgroups");
        if outline.uses_builtin(|name| matches!(name, "f16" | "vec2h" | "vec3h" | "vec4h")) {
            extensions.insert("f16".to_owned());
        }
        if target.naga30 {
            extensions.remove("wgpu_f64");
        } else if outline.uses_builtin(|name| name == "f64") {
            extensions.insert("wgpu_f64".to_owned());
        }

        let mut declared_by_user = outline.declared.clone();
        declared_by_user.retain(|_, (fragment, _)| !fragment.is_ours());
        let (source, origins) = (String::new(), Vec::new());
        let collective_threads =
            outline.value_of("THREADS").filter(|_| outline.declares(COLLECTIVE_SCAN));
        let mut linked = Self {
            source,
            origins,
            declared_by_user,
            accessors,
            uses_subgroups,
            collective_threads,
        };
        let enables = extensions.iter().map(|name| format!("enable {name};"));
        for directive in enables.chain(outline.directives.iter().cloned()) {
            linked.push(&directive, &Fragment::new("<directives>", &directive), 1);
        }
        linked
    }

    pub(super) fn push(&mut self, text: &str, fragment: &Fragment, line: u32) {
        self.origins.push((self.source.len(), fragment.clone(), line));
        self.source.push_str(text);
        self.source.push('\n');
    }

    /// The module, as naga takes it.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The module, as a browser takes it.
    pub fn browser_source(&self) -> String {
        // Browsers cannot tell that a branch on the subgroup's size is uniform.
        let subgroups = "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n";
        [if self.uses_subgroups { subgroups } else { "" }, &self.source].concat()
    }

    /// The fragments that the module came from, some more than once.
    pub fn fragments(&self) -> impl Iterator<Item = &Fragment> {
        self.origins.iter().map(|(_, fragment, _)| fragment)
    }

    /// The accessors that the linker defined.
    pub fn accessors(&self) -> &Accessors {
        &self.accessors
    }

    /// Whether the user's WGSL, and not the library's, declares `name`.
    pub fn is_declared_by_user(&self, name: &str) -> bool {
        self.declared_by_user.contains_key(name)
    }

    /// Whether the byte at `offset` is from the user's WGSL.
    pub fn is_users(&self, offset: usize) -> bool {
        self.origin_of(offset).is_some_and(|(_, fragment, _)| !fragment.is_ours())
    }

    /// A mistake at the user's declaration of `name`.
    pub fn blame(&self, name: &str, message: &str) -> Option<Diagnostic> {
        let (fragment, line) = self.declared_by_user.get(name)?;
        Some(Diagnostic::at(fragment, *line, message))
    }

    /// The workgroup size that the library's collectives were linked for, if they were.
    pub fn collective_threads(&self) -> Option<u32> {
        self.collective_threads
    }

    /// Whether the module calls subgroup functions.
    pub fn uses_subgroups(&self) -> bool {
        self.uses_subgroups
    }

    /// Places a compiler's `error`, which points at these byte `offsets`, most specific first.
    pub fn diagnose(
        &self,
        offsets: impl IntoIterator<Item = usize>,
        error: &dyn std::error::Error,
    ) -> Diagnostic {
        let causes = std::iter::successors(Some(error), |error| error.source());
        let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        self.place(offsets.into_iter().next().unwrap_or(0), &message)
    }

    /// A mistake at the byte `offset`.
    pub fn place(&self, offset: usize, message: &str) -> Diagnostic {
        let offset = offset.min(self.source.len());
        let Some((start, fragment, line)) = self.origin_of(offset) else {
            return Diagnostic::at(&"".into(), 1, message);
        };
        let lines_in =
            self.source.as_bytes()[*start..offset].iter().filter(|&&b| b == b'\n').count();
        let found = Diagnostic::at(fragment, line + lines_in as u32, message);
        if fragment.is_ours() { self.blame_user(&found).unwrap_or(found) } else { found }
    }

    fn origin_of(&self, offset: usize) -> Option<&(usize, Fragment, u32)> {
        self.origins[..self.origins.partition_point(|(start, ..)| *start <= offset)].last()
    }

    /// The library is known to compile, so an error in it comes from a declaration of the user's
    /// that it uses there, or from one that is missing.
    fn blame_user(&self, found: &Diagnostic) -> Option<Diagnostic> {
        let names = token::tokens(&found.source_line);
        let used = names.iter().find_map(|name| self.declared_by_user.get(name.text)).cloned();
        let mut theirs = self
            .fragments()
            .filter(|fragment| !fragment.is_ours() && fragment.declares_functions());
        let (fragment, line) = used.or_else(|| Some((theirs.next()?.clone(), 1)))?;
        let is_called = |(hook, _): &(&str, _)| names.iter().any(|name| name.text == *hook);
        let wanted: Vec<_> =
            HOOKS.into_iter().filter(is_called).map(|(_, signature)| signature).collect();
        let hint = match wanted.is_empty() {
            true => String::new(),
            false => format!("lanework calls `{}`: ", wanted.join("` and `")),
        };
        let message = format!(
            "{hint}{}, in `{}` at {}:{}",
            found.message, found.source_line, found.file, found.line
        );
        Some(Diagnostic::at(&fragment, line, &message))
    }
}

impl Diagnostic {
    pub(super) fn at(fragment: &Fragment, line: u32, message: &str) -> Self {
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
