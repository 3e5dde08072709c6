//! The functions through which a kernel sees what changes from call to call.

use std::fmt::Write;

use super::graph::{Graph, Id};
use super::resolve::Meaning;
use super::{Name, Result};
use crate::syntax::Kind;

/// The variable that holds every accessor's data, in a struct member of the accessor's name.
pub const CALL_VARIABLE: &str = "lanework_call";
/// The member of [`CALL_VARIABLE`] whose bit n is set if length n is held on the GPU. That length's own
/// member then gives its entry in [`LENGTHS_VARIABLE`].
pub const COUNTED_MEMBER: &str = "lanework_counted";
/// The bit of [`COUNTED_MEMBER`] that is set if the grid's size is in [`LENGTHS_VARIABLE`].
pub const GRID_IS_RESOLVED: u32 = 1 << 31;
/// The member that then gives its entry, in a program that needs it.
pub const GRID_ENTRY_MEMBER: &str = "lanework_grid_entry";
/// The uniform that holds the GPU lengths. Each entry is a grid's size, and then a length. A program that
/// can need only one entry has an array of one, and is bound that entry.
pub const LENGTHS_VARIABLE: &str = "lanework_lengths";

/// Gives the true size of the grid for `num_workgroups`.
pub const GRID_FUNCTION: &str = "lanework_grid";
pub const CALL_STRUCT: &str = "LaneworkCall";
pub const IN_UNIFORM: &str = "@group(0) @binding(998) var<uniform>";
pub const IN_IMMEDIATES: &str = "var<immediate>";

/// What an accessor gives, in the order that they are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AccessorKind {
    /// `params()` for `struct Params`, and `blur_params()` for `struct BlurParams`.
    Params,
    /// `x_start()`: where the slice bound to the variable `x` begins in it.
    Start,
    /// The number of threads in a workgroup.
    WorkgroupSize,
    /// `x_len()`: the length bound as `x`, or for `grid_len()`, that of the grid.
    Length,
}

/// An accessor that the linker has defined.
#[derive(Clone, Debug)]
pub struct Accessor {
    /// What it gives.
    pub kind: AccessorKind,
    /// The name that its data is bound by.
    pub argument: Name,
    /// The function's name, and the member's.
    pub function: String,
}

/// An accessor that a module has named.
#[derive(PartialEq)]
pub struct Wanted {
    pub kind: AccessorKind,
    pub argument: Name,
    /// The struct that it returns.
    pub params: Option<Id>,
    /// Its own name, unless that clashes.
    pub spelling: String,
}

impl Wanted {
    fn new(kind: AccessorKind, module: &str, name: &str, params: Option<Id>) -> Self {
        let suffix = match kind {
            AccessorKind::Params | AccessorKind::WorkgroupSize => "",
            AccessorKind::Start => "_start",
            AccessorKind::Length => "_len",
        };
        let argument = Name { module: module.to_owned(), name: name.to_owned() };
        Self { kind, argument, params, spelling: [name, suffix].concat() }
    }
}

impl Graph<'_> {
    /// The accessor that `name` is where `user` stands, if it is one.
    pub fn accessor(&mut self, user: Id, name: &str) -> Result<Option<Meaning>> {
        let (module, here) = (self.declarations[user].module, self.scope_of(user).path.clone());
        let (kind, stem) = match (name.strip_suffix("_start"), name.strip_suffix("_len")) {
            (Some(stem), _) => (AccessorKind::Start, stem),
            (_, Some(stem)) => (AccessorKind::Length, stem),
            _ => (AccessorKind::Params, ""),
        };
        let wanted = match (kind, self.lookup(module, stem, None)?) {
            _ if name == "lanework_workgroup_size" => {
                Wanted::new(AccessorKind::WorkgroupSize, "", name, None)
            }
            _ if name == "grid_len" => Wanted::new(kind, "", stem, None),
            (_, Some(Meaning::Declared(id)))
                if matches!(self.declarations[id].item.kind, Kind::Variable) =>
            {
                Wanted::new(kind, &self.scope_of(id).path, self.declarations[id].name(), None)
            }
            (AccessorKind::Length, _) => Wanted::new(kind, &here, stem, None),
            _ => match self.params_struct(user, name)? {
                Some(params) => Wanted::new(kind, &here, name, Some(params)),
                None => return Ok(None),
            },
        };
        let known = self.accessors.entries().find(|(_, known)| **known == wanted).map(|(at, _)| at);
        let index = known.unwrap_or(self.accessors.len());
        if known.is_none() {
            self.accessors.push(wanted);
        }
        Ok(Some(Meaning::Accessor(index)))
    }

    fn params_struct(&mut self, user: Id, accessor: &str) -> Result<Option<Id>> {
        let module = self.declarations[user].module;
        let name = Some(accessor).filter(|name| name.ends_with("params")).map(camel_case);
        Ok(match name.map(|name| self.lookup(module, &name, None)).transpose()? {
            Some(Some(Meaning::Declared(id))) => Some(id),
            _ => None,
        })
    }
}

/// The WGSL of `accessors`, which are in order, each with the type that it returns.
pub fn define(accessors: &[(Accessor, String)], space: &str, defines_grid: bool) -> String {
    let (mut members, mut functions) = (String::new(), String::new());
    let mut add = |name: &str, attribute: &str, ty: &str, value: &str| {
        let _ = writeln!(members, "    {attribute}{name}: {ty},");
        let _ = writeln!(functions, "fn {name}() -> {ty} {{ return {value}; }}");
    };
    let member = |name: &str| format!("{CALL_VARIABLE}.{name}");
    let has_bit = |bit: u32| format!("({COUNTED_MEMBER}() & {bit}u) != 0u");
    let (params, words) =
        accessors.split_at(accessors.partition_point(|(it, _)| it.kind == AccessorKind::Params));

    // A uniform wants a struct, and whatever follows one, on 16 bytes.
    for (Accessor { function, .. }, ty) in params {
        add(function, "@align(16) ", ty, &member(function));
    }
    add(COUNTED_MEMBER, "@align(16) ", "u32", &member(COUNTED_MEMBER));
    // On NVIDIA an index into a uniform costs each dispatch 0.07 µs, even in a branch that is not taken.
    let is_length = |(it, _): &&(Accessor, _)| it.kind == AccessorKind::Length;
    let entries = if defines_grid || words.iter().filter(is_length).count() > 1 { 32 } else { 1 };
    let mut lengths = 0;
    for (Accessor { kind, function, .. }, ty) in words {
        let mut value = member(function);
        if *kind == AccessorKind::Length {
            let entry = if entries == 1 { "0".into() } else { format!("{value} % {entries}u") };
            let on_gpu = format!("{LENGTHS_VARIABLE}[{entry}].w");
            value = format!("select({value}, {on_gpu}, {})", has_bit(1 << (lengths % 32)));
            lengths += 1;
        }
        add(function, "", ty, &value);
    }
    if defines_grid {
        add(GRID_ENTRY_MEMBER, "", "u32", &member(GRID_ENTRY_MEMBER));
        let on_gpu = format!("{LENGTHS_VARIABLE}[{GRID_ENTRY_MEMBER}()].xyz");
        let size = format!("select(given, {on_gpu}, {})", has_bit(GRID_IS_RESOLVED));
        let _ =
            writeln!(functions, "fn {GRID_FUNCTION}(given: vec3u) -> vec3u {{ return {size}; }}");
    }
    format!(
        "struct {CALL_STRUCT} {{\n{members}}}\n{functions}\
         @group(0) @binding(999) var<uniform> {LENGTHS_VARIABLE}: array<vec4<u32>, {entries}>;\n\
         {space} {CALL_VARIABLE}: {CALL_STRUCT};\n"
    )
}

fn camel_case(snake: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    snake.split('_').map(capitalised).collect()
}
