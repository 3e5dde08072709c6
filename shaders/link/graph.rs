//! The instances of modules in one program.
//!
//! Each [`Program`] in the tree is a *scope*, whose fragments are one module, its *body*. A package's
//! file gets an instance in each scope that imports it, and takes its hooks from that scope's body. A
//! file that needs nothing from a scope has one instance for all.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::accessors::Wanted;
use super::declaration::{Declaration, parsed};
use super::paths::{package_file, split_path};
use super::resolve::Lookup;
use super::table::Table;
use super::{Diagnostic, Result};
use crate::program::{Role, Unrolling};
use crate::syntax::limits::{MOST_DECLARATIONS, exceeded};
use crate::syntax::{File, Item, Kind, Lexer};
use crate::{Fragment, Program, naga};

pub type ScopeId = usize;
pub type ModuleId = u32;
pub type Id = u32;

pub const ROOT: ScopeId = 0;
/// The roots of paths that name no module of the program's.
const KEPT_ROOTS: [&str; 5] = ["package", "lanework", "linker", "super", "definition"];

#[derive(Default)]
pub struct Graph<'a> {
    pub scopes: Vec<Scope<'a>>,
    pub modules: Table<Module<'a>>,
    pub declarations: Table<Declaration<'a>>,
    /// One for each declaration.
    pub known: Table<Known>,
    pub accessors: Table<Wanted>,
    pub extensions: BTreeSet<&'a str>,
    pub directives: BTreeSet<&'a str>,
    pub unrolling: Unrolling,
    /// What naga made of each program that was put to it.
    pub evaluated: FxHashMap<String, Option<naga::Literal>>,
    /// How many operands are being read, each for the one before.
    pub plain_depth: u32,
    instances: FxHashMap<(ScopeId, *const File), ModuleId>,
    needs_scope: FxHashMap<*const File, bool>,
    users_declarations: usize,
}

pub struct Scope<'a> {
    pub program: &'a Program,
    /// The names that lead to it from the root, as `a::b`.
    pub path: String,
    pub parent: Option<ScopeId>,
    pub children: Vec<(&'a str, ScopeId)>,
    pub body: ModuleId,
    pub prelude: ModuleId,
}

pub struct Module<'a> {
    pub scope: ScopeId,
    pub ids: Range<Id>,
    /// The first item of each name.
    pub by_name: FxHashMap<&'a str, Id>,
    /// Its imports are followed only when they are used.
    pub is_prelude: bool,
}

/// What has been worked out about a declaration.
#[derive(Clone, Copy, Default)]
pub struct Known {
    /// What its name means, if it is the first of that name in its module.
    pub lookup: Lookup,
    /// Whether its `@if` holds.
    pub is_active: Option<bool>,
    /// That of a plain constant.
    pub value: Option<naga::Literal>,
}

impl<'a> Graph<'a> {
    /// With `portable` workgroups in place of those that use subgroups, or not.
    pub fn new(program: &'a Program, portable: bool) -> Result<Self> {
        let mut graph = Self::default();
        graph.add_scope(program, String::new(), None, portable)?;
        Ok(graph)
    }

    fn add_scope(
        &mut self,
        program: &'a Program,
        path: String,
        parent: Option<ScopeId>,
        portable: bool,
    ) -> Result<ScopeId> {
        let program = match &program.role {
            Role::Workgroup { portable: Some(other), .. } if portable => other,
            _ => program,
        };
        let id = self.scopes.len();
        let body = self.add_module(id, &program.fragments, false)?;
        let prelude = self.add_module(id, &program.prelude, true)?;
        self.scopes.push(Scope { program, path, parent, children: Vec::new(), body, prelude });
        self.unrolling = self.unrolling.max(program.unrolling);
        for (name, module) in &program.modules {
            let Scope { path, children, .. } = &self.scopes[id];
            check_module_name(name, module, children)?;
            let path = if path.is_empty() { name.clone() } else { format!("{path}::{name}") };
            let child = self.add_scope(module, path, Some(id), portable)?;
            self.scopes[id].children.push((name, child));
        }
        Ok(id)
    }

    fn add_module(
        &mut self,
        scope: ScopeId,
        fragments: &'a [Fragment],
        is_prelude: bool,
    ) -> Result<ModuleId> {
        let (module, first) = (self.modules.len(), self.declarations.len());
        for fragment in fragments {
            let (file, text) = (parsed(fragment)?, fragment.text());
            self.extensions.extend(file.extensions.iter().map(|span| span.within(text)));
            self.directives.extend(file.directives.iter().map(|span| span.within(text)));
            for item in &file.items {
                let declaration = Declaration { module, fragment, item, namesake: None };
                self.users_declarations += usize::from(fragment.is_users());
                if self.users_declarations > MOST_DECLARATIONS {
                    let what = "declarations in a program";
                    return Err(declaration.mistake(&exceeded(MOST_DECLARATIONS, what)));
                }
                self.declarations.push(declaration);
                self.known.push(Known::default());
            }
        }
        let ids = first..self.declarations.len();
        let mut by_name = FxHashMap::with_capacity_and_hasher(ids.len(), Default::default());
        for id in ids.clone().rev() {
            let name = Some(self.declarations[id].name()).filter(|name| !name.is_empty());
            self.declarations[id].namesake = name.and_then(|name| by_name.insert(name, id));
        }
        self.modules.push(Module { scope, ids, by_name, is_prelude });
        Ok(module)
    }

    /// The instance of a package's `file` that `scope` imports from.
    pub fn instance(&mut self, scope: ScopeId, file: &'a Fragment) -> Result<ModuleId> {
        if self.scopes[scope].program.fragments.iter().any(|own| own.is_same_as(file)) {
            return Ok(self.scopes[scope].body);
        }
        let scope = if self.needs_scope(file)? { scope } else { ROOT };
        self.module_of(scope, file, false)
    }

    /// The names that every program may use with no import.
    pub fn standard_prelude(&mut self) -> Result<ModuleId> {
        self.module_of(ROOT, crate::library::file("lib/prelude"), true)
    }

    /// The module that an element's struct is in: the first that the user has added it to, or else
    /// one of its own.
    pub fn home_of(&mut self, definition: &'a Fragment) -> Result<ModuleId> {
        let is_it = |fragment: &Fragment| fragment.text() == definition.text();
        if let Some(scope) = self.scopes.iter().find(|it| it.program.fragments.iter().any(is_it)) {
            return Ok(scope.body);
        }
        let mut all = self.scopes.iter().flat_map(|scope| &scope.program.definitions);
        self.module_of(ROOT, all.find(|other| is_it(other)).unwrap_or(definition), false)
    }

    fn module_of(
        &mut self,
        scope: ScopeId,
        file: &'a Fragment,
        is_prelude: bool,
    ) -> Result<ModuleId> {
        let key = (scope, std::ptr::from_ref(parsed(file)?));
        if let Some(&module) = self.instances.get(&key) {
            return Ok(module);
        }
        let module = self.add_module(scope, std::slice::from_ref(file), is_prelude)?;
        self.instances.insert(key, module);
        Ok(module)
    }

    /// Whether a file has hooks or variables, or names a module of the program's, or imports a file that does.
    fn needs_scope(&mut self, fragment: &'a Fragment) -> Result<bool> {
        let file = parsed(fragment)?;
        if let Some(&is_needed) = self.needs_scope.get(&std::ptr::from_ref(file)) {
            return Ok(is_needed);
        }
        // Files that import each other are taken to need one.
        self.needs_scope.insert(file, true);
        let is_variable = |item: &Item| matches!(item.kind, Kind::Variable | Kind::Override);
        if file.items.iter().any(|item| item.marks.is_hook || is_variable(item)) {
            return Ok(true);
        }
        for item in &file.items {
            for path in (Declaration { module: 0, fragment, item, namesake: None }).paths()? {
                let (module, _) = split_path(&path);
                let is_needed = match package_file(fragment, module) {
                    Some(other) => self.needs_scope(other)?,
                    None => module != "linker",
                };
                if is_needed {
                    return Ok(true);
                }
            }
        }
        self.needs_scope.insert(file, false);
        Ok(false)
    }

    /// The items of `module` that have this name.
    pub fn named(&self, module: ModuleId, name: &str) -> impl Iterator<Item = Id> {
        self.namesakes(self.modules[module].by_name.get(name).copied())
    }

    /// `first`, and the later items of its name in its module.
    pub fn namesakes(&self, first: Option<Id>) -> impl Iterator<Item = Id> {
        std::iter::successors(first, |&id| self.declarations[id].namesake)
    }

    pub fn scope_of(&self, id: Id) -> &Scope<'a> {
        &self.scopes[self.modules[self.declarations[id].module].scope]
    }

    /// `scope` and those around it, innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = &Scope<'a>> {
        let parent = |scope: &&Scope<'a>| Some(&self.scopes[scope.parent?]);
        std::iter::successors(Some(&self.scopes[scope]), parent)
    }

    /// The nearest module that is linked as `name`.
    pub fn module_named(&self, scope: ScopeId, name: &str) -> Option<ScopeId> {
        self.outwards(scope).find_map(|scope| scope.child(name))
    }
}

impl Scope<'_> {
    pub fn child(&self, name: &str) -> Option<ScopeId> {
        self.children.iter().find(|(known, _)| *known == name).map(|(_, child)| *child)
    }
}

fn check_module_name(name: &str, module: &Program, siblings: &[(&str, ScopeId)]) -> Result<()> {
    let is_a_name = Lexer::new(name, 0).next().is_some_and(|it| it.is_name() && it.text == name);
    let message = if !is_a_name || KEPT_ROOTS.contains(&name) {
        format!(
            "a module cannot be called {name:?}; its name is a WGSL name, and none of {KEPT_ROOTS:?}"
        )
    } else if siblings.iter().any(|(known, _)| *known == name) {
        format!("two different modules are linked as `{name}`; this is the second")
    } else {
        return Ok(());
    };
    Err(Diagnostic::at(module.fragments.first().unwrap_or(&"".into()), 0, &message))
}
