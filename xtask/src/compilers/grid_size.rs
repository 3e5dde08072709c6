//! Finds a fault that no compiler reports.
//!
//! HLSL has no `num_workgroups`. naga declares it as `SV_GroupID`, and swaps in wgpu's constants only
//! where the entry function reads it straight from an argument. Any other read gets the workgroup's id.

use std::collections::BTreeSet;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Binding, Block, BuiltIn, Expression, Function, Handle, Module, Statement, TypeInner};

/// The name of a function that misreads the grid's size, under the module's first entry point.
pub fn misread_in(module: &Module, info: &ModuleInfo) -> Option<String> {
    let entry = &module.entry_points[0].function;
    let (holder, member) = entry.arguments.iter().find_map(|argument| {
        let TypeInner::Struct { members, .. } = &module.types[argument.ty].inner else {
            return None;
        };
        let grid_size = Some(Binding::BuiltIn(BuiltIn::NumWorkGroups));
        Some((argument.ty, members.iter().position(|member| member.binding == grid_size)?))
    })?;

    let misreads = |function: &Function, info: &FunctionInfo| {
        function.expressions.iter().any(|(_, expression)| {
            let &Expression::AccessIndex { base, index } = expression else { return false };
            let ty = match *info[base].ty.inner_with(&module.types) {
                TypeInner::Pointer { base, .. } => Some(base),
                _ => info[base].ty.handle(),
            };
            let is_swapped = std::ptr::eq(function, entry)
                && matches!(function.expressions[base], Expression::FunctionArgument(_));
            (ty, index as usize) == (Some(holder), member) && !is_swapped
        })
    };
    let mut called = BTreeSet::new();
    add_calls(module, &entry.body, &mut called);
    let called = called.into_iter().map(|handle| (&module.functions[handle], &info[handle]));
    let mut functions = called.chain([(entry, info.get_entry_point(0))]);
    functions.find(|(function, info)| misreads(function, info))?.0.name.clone()
}

fn add_calls(module: &Module, block: &Block, called: &mut BTreeSet<Handle<Function>>) {
    for statement in block {
        let inner = match statement {
            Statement::Call { function, .. } if called.insert(*function) => {
                vec![&module.functions[*function].body]
            }
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => continue,
        };
        inner.into_iter().for_each(|block| add_calls(module, block, called));
    }
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    fn misread_in(parameter: &str, body: &str) -> Option<String> {
        let source = format!(
            "struct Group {{ @builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u }}
             fn width(group: Group) -> u32 {{ return group.count.x; }}
             fn column(group: Group) -> u32 {{ return group.id.x; }}
             @compute @workgroup_size(1) fn main({parameter}) {{ {body} }}"
        );
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        super::misread_in(&module, &validator.validate(&module).unwrap())
    }

    #[test]
    fn a_read_through_a_helper_or_a_copy_is_found() {
        assert_eq!(misread_in("group: Group", "if true { _ = width(group); }").unwrap(), "width");
        assert_eq!(
            misread_in("group: Group", "var copy = group; _ = copy.count;").unwrap(),
            "main"
        );
    }

    #[test]
    fn a_read_straight_from_an_argument_is_sound() {
        assert_eq!(misread_in("group: Group", "_ = group.count.x + column(group);"), None);
        let direct = "@builtin(num_workgroups) count: vec3u";
        assert_eq!(misread_in(direct, "_ = width(Group(vec3u(), count));"), None);
    }
}
