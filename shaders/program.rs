use crate::Fragment;
use crate::types::{Type, WideParameter};

/// Fragments of WGSL that together make one module. Their order does not matter.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Program {
    fragments: Vec<Fragment>,
    wide_parameters: Vec<WideParameter>,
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
        let wide_parameters = [self.wide_parameters, other.wide_parameters].concat();
        let merged = Self { wide_parameters, ..self };
        other.fragments.into_iter().fold(merged, Self::with)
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

    /// The parameters of the user's functions that hold 64-bit integers.
    #[doc(hidden)]
    pub fn wide_parameters(&self) -> &[WideParameter] {
        &self.wide_parameters
    }

    /// Adds the user's `source`, whose `function` takes a `ty` as each of its first `parameters`.
    pub(crate) fn with_hook(
        mut self,
        source: &Fragment,
        (function, parameters): (&'static str, u32),
        ty: &Type,
    ) -> Self {
        let wide = |position| WideParameter { function, position, integers: ty.wide.clone() };
        self.wide_parameters.extend((0..parameters).filter(|_| !ty.wide.is_empty()).map(wide));
        self.with(source.clone())
    }

    pub(crate) fn without(mut self, is_unwanted: impl Fn(&Fragment) -> bool) -> Self {
        self.fragments.retain(|fragment| !is_unwanted(fragment));
        self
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
