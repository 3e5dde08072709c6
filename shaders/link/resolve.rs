//! What a name means in a module.

use super::declaration::Declaration;
use super::graph::{Graph, Id, ModuleId};
use super::paths::{package_file, slashed, split_path};
use super::{Diagnostic, Result};
use crate::syntax::{Kind, Use};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Declared(Id),
    /// An index into the graph's accessors.
    Accessor(u32),
}

/// How far the search for a name's meaning has got.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lookup {
    #[default]
    Unasked,
    UnderWay,
    Done(Option<Meaning>),
}

impl<'a> Graph<'a> {
    /// What a name or a path in the declaration `user` means. `None` is WGSL's own, or a mistake that
    /// the compiler will report.
    pub fn meaning_of(&mut self, user: Id, used: &Use) -> Result<Option<Meaning>> {
        let declaration = self.declarations[user];
        let name = declaration.text(used.path);
        if used.has_steps {
            return self.follow(user, &slashed(name), None).map(Some);
        }
        match self.lookup(declaration.module, name, None)? {
            None if declaration.fragment.package().is_none() => match self.offered(user, name)? {
                None if used.is_bare_call => self.accessor(user, name),
                offered => Ok(offered),
            },
            own => Ok(own),
        }
    }

    /// What `module` declares, imports or takes as a hook by this name. `hook` is the one that it is
    /// wanted for, if any.
    pub fn lookup(
        &mut self,
        module: ModuleId,
        name: &str,
        hook: Option<Id>,
    ) -> Result<Option<Meaning>> {
        match self.modules[module].by_name.get(name) {
            Some(&first) => self.resolve(first, hook),
            None => Ok(None),
        }
    }

    /// The same, by the `first` item of that name.
    #[inline]
    pub fn resolve(&mut self, first: Id, hook: Option<Id>) -> Result<Option<Meaning>> {
        match self.known[first].lookup {
            Lookup::Done(meaning) => Ok(meaning),
            Lookup::UnderWay => Err(self.circular(first)),
            Lookup::Unasked => self.choose_among(first, hook),
        }
    }

    #[cold]
    fn circular(&self, id: Id) -> Diagnostic {
        let declaration = self.declarations[id];
        declaration.mistake(&format!("`{}` is defined by way of itself", declaration.name()))
    }

    fn choose_among(&mut self, first: Id, hook: Option<Id>) -> Result<Option<Meaning>> {
        self.known[first].lookup = Lookup::UnderWay;
        let (mut found, mut own_hook) = (None, None);
        let mut next = Some(first);
        while let Some(id) = next {
            next = self.declarations[id].namesake;
            if !self.is_active(id)? {
                continue;
            }
            let declaration = self.declarations[id];
            let meaning = match &declaration.item.kind {
                _ if declaration.item.marks.is_hook => match own_hook.replace(id) {
                    Some(earlier) => return Err(self.doubled(earlier, id)),
                    None => continue,
                },
                Kind::Import(path) => {
                    self.follow(id, path, hook.or_else(|| self.hook_among(first)))?
                }
                _ => Meaning::Declared(id),
            };
            match found.replace((id, meaning)) {
                Some((earlier, other)) if other != meaning => return Err(self.doubled(earlier, id)),
                _ => {}
            }
        }
        let meaning = match (found, own_hook) {
            (None, Some(own_hook)) => Some(self.fill(own_hook)?),
            _ => found.map(|(_, meaning)| meaning),
        };
        self.known[first].lookup = Lookup::Done(meaning);
        Ok(meaning)
    }

    fn hook_among(&self, first: Id) -> Option<Id> {
        self.namesakes(Some(first)).find(|&id| self.declarations[id].item.marks.is_hook)
    }

    fn fill(&mut self, hook: Id) -> Result<Meaning> {
        let (declaration, body) = (self.declarations[hook], self.scope_of(hook).body);
        let name = declaration.name();
        // What is wrong with the hook itself comes first.
        declaration.parts()?;
        // A body that imports the hook itself has not filled it.
        let first = self.modules[body].by_name.get(name).copied();
        let filled = match first.filter(|&id| self.known[id].lookup != Lookup::UnderWay) {
            Some(first) => self.resolve(first, Some(hook))?,
            None => None,
        };
        filled.ok_or_else(|| {
            let message = format!(
                "nothing fills the hook `{name}`; the program that links this file must declare or \
                 import it"
            );
            declaration.mistake(&message)
        })
    }

    /// Points at the one that the user can rename.
    fn doubled(&self, earlier: Id, later: Id) -> Diagnostic {
        let (earlier, later) = (self.declarations[earlier], self.declarations[later]);
        let blames_earlier = earlier.fragment.is_users() && !later.fragment.is_users();
        let (blamed, other) = if blames_earlier { (earlier, later) } else { (later, earlier) };
        let (name, place) = (blamed.name(), other.place());
        blamed.mistake(&format!("`{name}` is also declared at {place}; rename this one"))
    }

    fn follow(&mut self, importer: Id, path: &str, hook: Option<Id>) -> Result<Meaning> {
        let (from, (steps, name)) = (self.declarations[importer], split_path(path));
        let refuse = |what: &str| from.mistake(&format!("`{}` {what}", steps.replace('/', "::")));
        let module = match steps {
            "linker" => {
                let found = self.accessor(importer, name)?;
                return found.ok_or_else(|| refuse(&format!("supplies no `{name}` here")));
            }
            "definition" => {
                let found = self.element_struct(importer, name)?;
                return found.ok_or_else(|| refuse(&format!("has no `{name}`")));
            }
            _ => self.module_at(importer, steps)?.ok_or_else(|| match steps.split('/').next() {
                Some("package" | "lanework") => refuse("is no file of that package"),
                _ => refuse("is not linked; add it with `Program::with_module`"),
            })?,
        };
        let first = self.modules[module].by_name.get(name).copied();
        let Some(Some(meaning)) = first.map(|first| self.resolve(first, hook)).transpose()? else {
            let unfilled = hook.map(|hook| self.unfilled(hook, module));
            return Err(unfilled.unwrap_or_else(|| refuse(&format!("has no `{name}`"))));
        };
        match self.is_visible(first, from) {
            true => Ok(meaning),
            false => Err(refuse(&format!("keeps `{name}` to itself; it is not `public`"))),
        }
    }

    fn module_at(&mut self, importer: Id, steps: &str) -> Result<Option<ModuleId>> {
        let from = self.declarations[importer];
        let scope = self.modules[from.module].scope;
        if let Some(file) = package_file(from.fragment, steps) {
            return self.instance(scope, file).map(Some);
        }
        let step = |scope: usize, (at, name)| match name {
            "super" => self.scopes[scope].parent,
            _ if at == 0 => self.module_named(scope, name),
            _ => self.scopes[scope].child(name),
        };
        Ok(steps.split('/').enumerate().try_fold(scope, step).map(|scope| self.scopes[scope].body))
    }

    /// The user's WGSL that should have filled a hook is to blame, if there is any.
    fn unfilled(&self, hook: Id, module: ModuleId) -> Diagnostic {
        let (hook, scope) = (self.declarations[hook], &self.scopes[self.modules[module].scope]);
        let signature = hook.text(hook.item.code).trim_end_matches(';');
        match scope.program.fragments.iter().rfind(|fragment| fragment.is_users()) {
            Some(theirs) if scope.body == module => {
                let message = format!("this must declare `{signature}`, for {}", hook.place());
                Diagnostic::at(theirs, 0, &message)
            }
            _ => hook.mistake(&format!("nothing fills the hook `{}`", hook.name())),
        }
    }

    fn is_visible(&self, first: Option<Id>, importer: Declaration<'_>) -> bool {
        let place = |of: Declaration<'_>| of.fragment.package().map(std::ptr::from_ref);
        let mut named = self.namesakes(first).map(|id| self.declarations[id]);
        named.any(|it| {
            it.item.marks.is_public || place(it).is_none() || place(it) == place(importer)
        })
    }

    /// What a fragment that is in no package may use with no import.
    fn offered(&mut self, user: Id, name: &str) -> Result<Option<Meaning>> {
        if let Some(found) = self.lookup(self.scope_of(user).prelude, name, None)? {
            return Ok(Some(found));
        }
        if let Some(found) = self.element_struct(user, name)? {
            return Ok(Some(found));
        }
        // What we generate names all that it needs.
        if !self.declarations[user].fragment.is_users() {
            return Ok(None);
        }
        let standard = self.standard_prelude()?;
        self.lookup(standard, name, None)
    }

    /// `name` in the definitions of the elements of the nearest scope that has it.
    fn element_struct(&mut self, user: Id, name: &str) -> Result<Option<Meaning>> {
        let declares_it = |definition: &&'a crate::Fragment| {
            let items = definition.parsed().map_or(&[][..], |file| &file.items);
            items.iter().any(|item| item.name.within(definition.text()) == name)
        };
        let from = self.declarations[user];
        let nearest = (self.outwards(self.modules[from.module].scope))
            .map(|scope| scope.program.definitions.iter().filter(declares_it).collect::<Vec<_>>())
            .find(|definitions| !definitions.is_empty());
        match nearest.unwrap_or_default()[..] {
            [] => Ok(None),
            [definition] => {
                let home = self.home_of(definition)?;
                self.lookup(home, name, None)
            }
            _ => Err(from.mistake(&format!("the WGSL of two elements declares `{name}`"))),
        }
    }
}
