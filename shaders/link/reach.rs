//! Checks every module's imports and hooks, and finds the declarations that the program needs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::graph::{Graph, Id, ModuleId, ROOT};
use super::hooks::WideParameter;
use super::resolve::Meaning;
use crate::program::Role;
use crate::syntax::{Form, Kind, Parts, Span};

#[derive(Default)]
pub struct Reached<'a> {
    /// The needed declarations, module by module.
    pub order: Vec<Id>,
    pub needed: FxHashMap<Id, Needed<'a>>,
    /// Indices into the graph's, in order.
    pub accessors: Vec<u32>,
    /// The names that are used and that no module declares.
    pub built_ins: FxHashSet<&'a str>,
    /// By the names that the root gives them.
    pub entry_points: Vec<(&'a str, Id)>,
    pub wide_parameters: Vec<WideParameter<Id>>,
}

pub struct Needed<'a> {
    pub parts: &'a Parts,
    /// One for each of its uses.
    pub meanings: Vec<Option<Meaning>>,
}

impl<'a> Graph<'a> {
    pub fn reach(&mut self) -> Result<Reached<'a>> {
        let (mut reached, mut wanted, mut checked) = (Reached::default(), Vec::new(), 0);
        // Following a use may add a module.
        while checked < self.modules.len() || !wanted.is_empty() {
            if checked < self.modules.len() {
                self.check_module(checked, &mut reached, &mut wanted)?;
                checked += 1;
            } else if let Some(id) = wanted.pop().filter(|id| !reached.needed.contains_key(id)) {
                self.take(id, &mut reached, &mut wanted)?;
            }
        }
        reached.order.sort_unstable();
        reached.accessors.sort_unstable();
        reached.accessors.dedup();
        self.check_groups(&reached.order)?;
        Ok(reached)
    }

    fn check_module(
        &mut self,
        module: ModuleId,
        reached: &mut Reached<'a>,
        wanted: &mut Vec<Id>,
    ) -> Result<()> {
        let scope = &self.scopes[self.modules[module].scope];
        // Both sides of an element's or a workgroup's hooks are ours, so only what is used is looked up.
        let is_sealed = scope.body == module && !matches!(scope.program.role, Role::Plain);
        if self.modules[module].is_prelude || is_sealed {
            return Ok(());
        }
        let is_root = module == self.scopes[ROOT].body;
        for id in self.modules[module].ids.clone() {
            let declaration = self.declarations[id];
            let (item, name) = (declaration.item, declaration.name());
            let is_kept = declaration.fragment.is_users() || matches!(item.kind, Kind::Nameless);
            let is_alone = declaration.namesake.is_none();
            if (item.is_code() && is_alone && !is_kept && !is_root) || !self.is_active(id)? {
                continue;
            }
            wanted.extend((item.is_code() && is_kept).then_some(id));
            match self.lookup(module, name, None)? {
                Some(filler) if item.marks.is_hook => {
                    reached.wide_parameters.extend(self.check_hook(id, filler)?);
                }
                Some(Meaning::Declared(named)) if is_root && self.is_entry_point(named)? => {
                    reached.entry_points.push((name, named));
                    wanted.push(named);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn take(&mut self, id: Id, reached: &mut Reached<'a>, wanted: &mut Vec<Id>) -> Result<()> {
        let declaration = self.declarations[id];
        let parts = declaration.parts()?;
        let mut meanings = Vec::with_capacity(parts.uses.len());
        for used in &parts.uses {
            let meaning = self.meaning_of(id, used)?;
            meanings.push(meaning);
            match meaning {
                Some(Meaning::Declared(other)) => wanted.push(other),
                Some(Meaning::Accessor(accessor)) => {
                    reached.accessors.push(accessor);
                    wanted.extend(self.accessors[accessor].params);
                }
                None => drop(reached.built_ins.insert(declaration.text(used.path))),
            }
        }
        reached.order.push(id);
        reached.needed.insert(id, Needed { parts, meanings });
        Ok(())
    }

    fn is_entry_point(&self, id: Id) -> Result<bool> {
        let declaration = self.declarations[id];
        // Without an attribute it is none, and its parts need not be read.
        Ok(declaration.text(declaration.item.code).starts_with('@')
            && matches!(declaration.form()?, Form::Function { entry: Some(_), .. }))
    }

    /// Each module has bind groups of its own, so that none need know another's bindings.
    fn check_groups(&mut self, order: &[Id]) -> Result<()> {
        let mut groups: Vec<(Id, u32)> = Vec::new();
        for &id in order {
            if let Form::Variable { group: Some(group) } = *self.declarations[id].form()? {
                groups.extend(self.count(id, group, &[])?.map(|group| (id, group)));
            }
        }
        // The outermost module keeps its group.
        groups.sort_by_key(|&(id, _)| self.modules[self.declarations[id].module].scope);
        let mut owners = FxHashMap::default();
        for &(id, group) in &groups {
            let owner = *owners.entry(group).or_insert(id);
            if !self.may_share_a_group(owner, id) {
                let is_taken = |free| groups.iter().any(|&(_, group)| group == free);
                let free = (1..).find(|&free| !is_taken(free)).unwrap_or_default();
                let is_own = |&&(other, own): &&(Id, u32)| {
                    own != group && self.scope_of(other).path == self.scope_of(id).path
                };
                let free = groups.iter().find(is_own).map_or(free, |&(_, own)| own);
                return Err(self.declarations[id].mistake(&format!(
                    "group {group} belongs to {}; put your variables in `@group({free})`",
                    self.declarations[owner].fragment.name()
                )));
            }
        }
        Ok(())
    }

    /// A package knows its own bindings, and modules of one name are bound together.
    fn may_share_a_group(&self, a: Id, b: Id) -> bool {
        let package = |id: Id| self.declarations[id].fragment.package().map(std::ptr::from_ref);
        let name = |id| self.scope_of(id).path.rsplit("::").next();
        name(a) == name(b) || (package(a).is_some() && package(a) == package(b))
    }

    /// Subgroups have a known order only in a workgroup of one dimension.
    pub fn subgroups_suit(&mut self, reached: &Reached<'_>) -> Result<bool> {
        for &id in &reached.order {
            let Form::Function { parameters, entry: Some(entry), .. } =
                self.declarations[id].form()?
            else {
                continue;
            };
            for parameter in parameters {
                let Some(ty) = self.unaliased(id, parameter.ty)? else { continue };
                if let Role::Workgroup { threads, portable: Some(_) } =
                    self.scope_of(ty).program.role
                    && !self.is_one_row(id, &entry.sides, threads)?
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn is_one_row(&mut self, id: Id, sides: &[Span], threads: u32) -> Result<bool> {
        for (&side, wanted) in sides.iter().zip([threads, 1, 1]) {
            if self.count(id, side, &[])? != Some(wanted) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
