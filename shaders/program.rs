use std::sync::Arc;

use crate::Fragment;
use crate::library::element::{ElementType, WideInteger};

/// Fragments of WGSL that together make one module, and the modules that they import from. The order
/// of neither matters.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// let program = Program::new("import blur::RADIUS; const WIDTH = 2u * RADIUS + EXTRA;")
///     .with_constant("EXTRA", 1)
///     .with_module("blur", "const RADIUS = 4u;");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Program {
    pub(crate) fragments: Vec<Fragment>,
    pub(crate) modules: Vec<(String, Program)>,
    pub(crate) prelude: Vec<Fragment>,
    /// Elements' structs, which are the same types in every module.
    pub(crate) definitions: Vec<Fragment>,
    pub(crate) unrolling: Unrolling,
    pub(crate) role: Role,
}

/// Which marked loops the linker unrolls. It changes no result.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// let quick_to_compile = Program::new("fn idle() { /* @unroll */ for (var k = 0u; k < 8u; k++) {} }").with_unrolling(Unrolling::None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Unrolling {
    /// Those marked `/* @unroll */` or `/* @unroll for speed */`.
    #[default]
    All,
    /// Only those marked `/* @unroll */`, which index arrays that must stay in registers.
    Needed,
    /// None.
    None,
}

/// What the linker knows of a module beyond its text.
#[derive(Clone, Debug, Default)]
pub(crate) enum Role {
    #[default]
    Plain,
    /// Its `Type` holds these 64-bit integers.
    Element(Vec<WideInteger>),
    /// `portable` stands in for it where an entry point's workgroup is not one row of `threads`.
    Workgroup { threads: u32, portable: Option<Box<Program>> },
}

impl Program {
    /// A program of one fragment, or of a string.
    pub fn new(source: impl Into<Fragment>) -> Self {
        Self::default().with(source)
    }

    /// Adds a fragment, unless one with the same text is already there.
    pub fn with(mut self, source: impl Into<Fragment>) -> Self {
        add_once(&mut self.fragments, source.into());
        self
    }

    /// Adds every fragment and module of `other`.
    pub fn with_all(mut self, other: Program) -> Self {
        let Program { fragments, modules, prelude, definitions, unrolling, role: _ } = other;
        for (ours, theirs) in [
            (&mut self.fragments, fragments),
            (&mut self.prelude, prelude),
            (&mut self.definitions, definitions),
        ] {
            theirs.into_iter().for_each(|fragment| add_once(ours, fragment));
        }
        let merged = self.with_unrolling(unrolling);
        modules.into_iter().fold(merged, |all, (name, module)| all.with_module(&name, module))
    }

    /// Adds `const NAME = value`, which may size an array, bound an unrolled loop or fill a hook.
    pub fn with_constant(self, name: &str, value: u32) -> Self {
        self.with(Fragment::generated("<constants>", &format!("const {name} = {value}u;")))
    }

    /// The same for a `bool`, as for `@if(NAME)`.
    pub fn with_flag(self, name: &str, value: bool) -> Self {
        self.with(Fragment::generated("<constants>", &format!("const {name} = {value};")))
    }

    /// Links `module` with names of its own, which are reached as `name::item`. One module under two
    /// names is two copies, each with its own hooks and workgroup memory.
    pub fn with_module(mut self, name: &str, module: impl Into<Program>) -> Self {
        let module = module.into();
        let is_same =
            |(known, same): &(String, Program)| known == name && same.content() == module.content();
        if !self.modules.iter().any(is_same) {
            self.modules.push((name.to_owned(), module));
        }
        self
    }

    /// Links the module `name` for an element type, with what [`ElementType`] lists. If it is a
    /// struct, this program and its modules can use that by its own name too.
    pub fn with_element(self, name: &str, element: &ElementType) -> Self {
        self.with_module(name, element.module()).seeing(element)
    }

    /// Offers names that this program may use with no import, unless it declares its own. `imports`
    /// is one or more `import` lines.
    pub fn with_prelude(mut self, imports: impl Into<Fragment>) -> Self {
        add_once(&mut self.prelude, imports.into());
        self
    }

    /// Unrolls no more than this, in the whole of whatever program this becomes part of.
    pub fn with_unrolling(self, unrolling: Unrolling) -> Self {
        Self { unrolling: self.unrolling.max(unrolling), ..self }
    }

    pub(crate) fn seeing(mut self, element: &ElementType) -> Self {
        element
            .definition()
            .into_iter()
            .for_each(|own| add_once(&mut self.definitions, own.clone()));
        element.inner().fold(self, Self::seeing)
    }

    /// All that decides the linked code. The names of fragments are not part of it.
    #[doc(hidden)]
    pub fn content(&self) -> Vec<Arc<str>> {
        let Self { fragments, modules, prelude, definitions, unrolling, role } = self;
        let role = match role {
            Role::Plain => String::new(),
            Role::Element(wide) => format!("{wide:?}"),
            Role::Workgroup { threads, .. } => threads.to_string(),
        };
        let counts = [fragments.len(), prelude.len(), definitions.len(), modules.len()];
        let mut content = vec![format!("{counts:?} {unrolling:?} {role}").into()];
        content
            .extend(fragments.iter().chain(prelude).chain(definitions).flat_map(Fragment::content));
        for (name, module) in modules {
            content.push(name.as_str().into());
            content.extend(module.content());
        }
        content
    }
}

fn add_once(fragments: &mut Vec<Fragment>, fragment: Fragment) {
    if !fragments.iter().any(|known| known.is_same_as(&fragment)) {
        fragments.push(fragment);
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
