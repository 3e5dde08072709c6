//! Gives each entry point its built-ins as direct parameters.
//!
//! naga's HLSL loses `num_workgroups` and the subgroup built-ins inside a struct, and WGSL refuses a
//! built-in that two parameters both hold. So
//!
//! ```wgsl
//! fn main(group: Workgroup) {
//! ```
//!
//! becomes
//!
//! ```wgsl
//! fn main(@builtin(workgroup_id) a: vec3u, @builtin(num_workgroups) b: vec3u) { let group = Workgroup(a, b);
//! ```

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Result;
use super::accessors::GRID_FUNCTION;
use super::emit::Writer;
use super::graph::Id;
use crate::syntax::{EntryPoint, Field, Form, Span};

impl<'a> Writer<'_, 'a> {
    /// Writes from the function's name to the start of its body, and returns where that is.
    pub fn entry_point_head(
        &mut self,
        id: Id,
        parameters: &'a [Field],
        entry: &EntryPoint,
    ) -> Result<u32> {
        let function = self.graph.declarations[id];
        self.plain(id, Span { start: function.item.name.end, end: entry.parameter_list.start })?;
        let (mut direct, mut structs) = (FxHashMap::default(), Vec::new());
        for parameter in parameters {
            if let Some(members) = self.builtins_in(id, parameter.ty)? {
                structs.push((parameter, members));
                continue;
            }
            self.out += "\n    ";
            self.plain(id, parameter.whole)?;
            self.out += ",";
            let name = function.text(parameter.name).to_owned();
            direct.extend(parameter.builtin.map(|builtin| (function.text(builtin), name)));
        }
        for &(_, (ty, ref members)) in &structs {
            for &(builtin, member) in members {
                if !direct.contains_key(builtin) {
                    direct.insert(builtin, format!("lanework_{builtin}"));
                    let _ = write!(self.out, "\n    @builtin({builtin}) {}: ", direct[builtin]);
                    self.plain(ty, member)?;
                    self.out += ",";
                }
            }
        }
        self.out += "\n";
        self.plain(id, Span { start: entry.parameter_list.end, end: entry.after_brace })?;

        for (parameter, (_, members)) in structs {
            let _ = write!(self.out, "\n    let {} = ", function.text(parameter.name));
            self.plain(id, parameter.ty)?;
            let mut value = |&(builtin, _): &(&str, _)| match builtin {
                "num_workgroups" if self.target.hides_indirect_grids => {
                    self.reads_grid = true;
                    format!("{GRID_FUNCTION}({})", direct[builtin])
                }
                _ => direct[builtin].clone(),
            };
            let values: Vec<_> = members.iter().map(&mut value).collect();
            let _ = write!(self.out, "({});", values.join(", "));
        }
        Ok(entry.after_brace)
    }

    /// The struct that `ty` names and its members, if all of them are built-ins.
    fn builtins_in(&mut self, id: Id, ty: Span) -> Result<Option<(Id, Vec<Builtin<'a>>)>> {
        let Some(named) = self.graph.unaliased(id, ty)? else { return Ok(None) };
        let declaration = self.graph.declarations[named];
        let Form::Struct(members) = declaration.form()? else { return Ok(None) };
        let builtin = |member: &Field| Some((declaration.text(member.builtin?), member.ty));
        let members: Option<Vec<_>> = members.iter().map(builtin).collect();
        Ok(members.filter(|members| !members.is_empty()).map(|members| (named, members)))
    }
}

/// Its name, and its type.
type Builtin<'a> = (&'a str, Span);
