use crate::Fragment;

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
        if !self.fragments.iter().any(|linked| linked.text() == fragment.text()) {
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
