//! Writes the needed declarations under their new names.

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::accessors::{self, Accessor, AccessorKind, IN_IMMEDIATES, IN_UNIFORM, Wanted};
use super::graph::{Graph, Id};
use super::hooks::{MOST_ALIASES, WideParameter};
use super::linked::{Declared, Linked, Name, Origin};
use super::naming::Names;
use super::reach::{Needed, Reached};
use super::resolve::Meaning;
use super::{Result, Target, naming};
use crate::library;
use crate::program::Role;
use crate::syntax::{Form, Kind, Span};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Unrolled,
    Listing,
}

pub struct Writer<'g, 'a> {
    pub graph: &'g mut Graph<'a>,
    pub style: Style,
    pub target: Target,
    pub out: String,
    /// The value of each counter of the loops that are being unrolled.
    pub counters: Vec<(Span, u32)>,
    pub bounds: FxHashMap<(Id, Span), u32>,
    pub copies: usize,
    pub reads_grid: bool,
    reached: &'g Reached<'a>,
    names: &'g Names<'a>,
    origins: Vec<Origin>,
    /// The index in `reached.order` of the declaration that is being written.
    position: usize,
}

/// How much has been written.
pub struct Place {
    bytes: usize,
    origins: usize,
}

pub type Stretch = Range<Place>;

pub fn write<'a>(
    graph: &mut Graph<'a>,
    reached: &Reached<'a>,
    style: Style,
    target: Target,
) -> Result<Linked> {
    let names = &naming::name_all(graph, reached, style);
    let mut out = directives(graph, reached);
    let code = reached.order.iter().map(|&id| graph.declarations[id].item.code);
    // Unrolling makes most programs two or three times as long.
    out.reserve(3 * code.map(|span| (span.end - span.start) as usize).sum::<usize>());
    let mut writer = Writer {
        out,
        graph,
        style,
        target,
        counters: Vec::new(),
        bounds: FxHashMap::default(),
        copies: 0,
        reads_grid: false,
        reached,
        names,
        origins: Vec::with_capacity(4 * reached.order.len()),
        position: 0,
    };
    for (position, &id) in reached.order.iter().enumerate() {
        writer.position = position;
        writer.declaration(id)?;
    }
    let accessors = writer.accessors()?;
    let Writer { out: source, origins, graph, .. } = writer;

    let name = |id: Id| String::from(&*names[&Meaning::Declared(id)]);
    let wide = |it: &WideParameter<Id>| WideParameter {
        function: name(it.function),
        position: it.position,
        integers: it.integers.clone(),
    };
    Ok(Linked {
        source,
        origins,
        accessors,
        declarations: reached.order.iter().map(|&id| declared(graph, id, name(id))).collect(),
        entry_points: reached
            .entry_points
            .iter()
            .map(|&(own, id)| (own.into(), name(id)))
            .collect(),
        arguments: arguments(graph)?,
        wide_parameters: reached.wide_parameters.iter().map(wide).collect(),
        uses_subgroups: uses_subgroups(graph, reached),
    })
}

impl Writer<'_, '_> {
    fn declaration(&mut self, id: Id) -> Result<()> {
        let declaration = self.graph.declarations[id];
        let (item, is_users) = (declaration.item, declaration.fragment.is_users());
        match self.style {
            Style::Listing => self.heading(id),
            // A user's stays, so that a mistake in it is found there.
            Style::Unrolled if self.written_out(id).is_some() && !is_users => return Ok(()),
            Style::Unrolled => {}
        }
        self.plain(id, Span { start: item.code.start, end: item.name.start })?;
        self.out += &self.names[&Meaning::Declared(id)];
        let mut rest = Span { start: item.name.end, end: item.code.end };
        if let Form::Function { parameters, entry: Some(entry), .. } = declaration.form()? {
            rest.start = self.entry_point_head(id, parameters, entry)?;
        }
        self.code(id, rest)?;
        self.out.push('\n');
        Ok(())
    }

    /// The file's name where a new one begins, and the declaration's comments.
    fn heading(&mut self, id: Id) {
        let place =
            |id: Id| (self.graph.declarations[id].fragment.name(), &self.graph.scope_of(id).path);
        let (file, module) = place(id);
        if self.position == 0 || place(self.reached.order[self.position - 1]) != (file, module) {
            let module = if module.is_empty() { String::new() } else { format!(", in `{module}`") };
            // A file's name is the user's text, and must not end the comment.
            let _ = writeln!(self.out, "\n// ---- {}{module}", file.escape_debug());
        }
        let declaration = self.graph.declarations[id];
        let comments = declaration.text(declaration.item.comments).trim();
        if !comments.is_empty() || declaration.text(declaration.item.code).contains('\n') {
            self.out.push('\n');
        }
        if !comments.is_empty() {
            let _ = writeln!(self.out, "{comments}");
        }
    }

    /// Copies a span that has no marked loop in it.
    pub fn plain(&mut self, id: Id, span: Span) -> Result<()> {
        self.note_origin(id, span.start);
        self.renamed(id, span, 0)
    }

    pub fn place(&self) -> Place {
        Place { bytes: self.out.len(), origins: self.origins.len() }
    }

    /// Writes a stretch again, with where it came from.
    pub fn repeat(&mut self, Range { start, end }: &Stretch) {
        let (shift, first) = (self.out.len() - start.bytes, self.origins.len());
        self.out.extend_from_within(start.bytes..end.bytes);
        self.origins.extend_from_within(start.origins..end.origins);
        self.origins[first..].iter_mut().for_each(|origin| origin.linked += shift);
    }

    fn note_origin(&mut self, id: Id, source: u32) {
        if self.reached.order[self.position] == id {
            self.origins.push(Origin {
                linked: self.out.len(),
                declaration: self.position,
                source,
            });
        }
    }

    fn renamed(&mut self, id: Id, span: Span, depth: u32) -> Result<()> {
        let (declaration, mut start) = (self.graph.declarations[id], span.start);
        let Needed { parts, meanings } = &self.reached.needed[&id];
        for index in parts.uses_in(span) {
            let (Some(meaning), path) = (meanings[index], parts.uses[index].path) else { continue };
            self.out += declaration.text(Span { start, end: path.start });
            start = path.end;
            let written = self.out.len();
            match meaning {
                Meaning::Declared(named) => self.name(named, depth)?,
                Meaning::Accessor(_) => self.out += &self.names[&meaning],
            }
            // An alias that is written out may have lines of its own.
            if self.out[written..].contains('\n') {
                self.note_origin(id, start);
            }
        }
        self.out += declaration.text(Span { start, end: span.end });
        Ok(())
    }

    fn name(&mut self, id: Id, depth: u32) -> Result<()> {
        match self.written_out(id) {
            None => self.out += &self.names[&Meaning::Declared(id)],
            Some(ty) if depth < MOST_ALIASES => self.renamed(id, ty, depth + 1)?,
            Some(_) => {
                return Err(self.graph.declarations[id].mistake("this alias is part of itself"));
            }
        }
        Ok(())
    }

    /// The type to write in place of a library's alias, or a user's alias of an array. naga takes each alias for a type of
    /// its own: in SPIR-V it does not convert between them, and in HLSL it defines their constructors twice.
    fn written_out(&self, id: Id) -> Option<Span> {
        let declaration = self.graph.declarations[id];
        let Form::Alias(ty) = self.reached.needed[&id].parts.form else { return None };
        let is_needed = || !declaration.fragment.is_users() || self.is_a_plain_array(id, 0);
        ty.filter(|_| self.style == Style::Unrolled && is_needed())
    }

    /// Whether `id` is an alias of an array whose text means the same wherever it is written. A local may hide one of WGSL's
    /// own names, and each expression with an override is a length of its own.
    fn is_a_plain_array(&self, id: Id, depth: u32) -> bool {
        let (declarations, needed) = (&self.graph.declarations, &self.reached.needed);
        let Needed { parts, meanings } = &needed[&id];
        let is_a_local = |name: &str| {
            let has_it = |(&id, function): (&Id, &Needed<'_>)| {
                function.parts.locals.iter().any(|&local| declarations[id].text(local) == name)
            };
            needed.iter().any(has_it)
        };
        let name = |at: usize| declarations[id].text(parts.uses[at].path);
        let is_plain = |(at, meaning): (usize, &Option<Meaning>)| match *meaning {
            Some(Meaning::Declared(used)) => {
                !matches!(declarations[used].item.kind, Kind::Override)
            }
            _ => !is_a_local(name(at)),
        };
        match (&parts.form, &meanings[..]) {
            (Form::Alias(_), &[Some(Meaning::Declared(other))]) => {
                depth < MOST_ALIASES && self.is_a_plain_array(other, depth + 1)
            }
            (Form::Alias(_), [None, ..]) => {
                name(0) == "array" && meanings.iter().enumerate().all(is_plain)
            }
            _ => false,
        }
    }

    fn accessors(&mut self) -> Result<Vec<Accessor>> {
        let mut order = self.reached.accessors.clone();
        // Positional arguments are in this order.
        order.sort_by_key(|&at| {
            let it = &self.graph.accessors[at];
            (it.kind, &it.argument.module, &it.spelling)
        });
        let mut typed = Vec::with_capacity(order.len());
        for index in order {
            let Wanted { kind, ref argument, params, .. } = self.graph.accessors[index];
            let argument = argument.clone();
            let start = self.out.len();
            match params {
                Some(params) => self.name(params, 0)?,
                None => self.out += "u32",
            }
            let function = String::from(&*self.names[&Meaning::Accessor(index)]);
            typed.push((Accessor { kind, argument, function }, self.out.split_off(start)));
        }
        if !typed.is_empty() || self.reads_grid {
            self.out += if self.style == Style::Listing { "\n// ---- <accessors>\n" } else { "" };
            // A struct that cannot be a uniform is the fault of whoever declared it.
            let params =
                self.reached.accessors.iter().filter_map(|&at| self.graph.accessors[at].params);
            let blamed =
                params.max_by_key(|&id| (self.graph.declarations[id].fragment.is_users(), id));
            let declaration = blamed.and_then(|id| self.reached.order.binary_search(&id).ok());
            self.origins.push(Origin::generated(self.out.len(), declaration.unwrap_or(0)));
            let space = if self.target.immediates { IN_IMMEDIATES } else { IN_UNIFORM };
            self.out += &accessors::define(&typed, space, self.reads_grid);
        }
        Ok(typed.into_iter().map(|(accessor, _)| accessor).collect())
    }
}

fn directives(graph: &Graph<'_>, reached: &Reached<'_>) -> String {
    let (mut extensions, uses) =
        (graph.extensions.clone(), |name| reached.built_ins.contains(name));
    // naga refuses `enable subgroups`, and browsers demand it.
    extensions.remove("subgroups");
    extensions.extend(["f16", "vec2h", "vec3h", "vec4h"].into_iter().any(uses).then_some("f16"));
    extensions.extend(uses("f64").then_some("wgpu_f64"));
    if cfg!(feature = "naga30") {
        extensions.remove("wgpu_f64");
    }
    let enables = extensions.iter().map(|name| format!("enable {name};\n"));
    enables.chain(graph.directives.iter().map(|directive| format!("{directive}\n"))).collect()
}

fn uses_subgroups(graph: &Graph<'_>, reached: &Reached<'_>) -> bool {
    let is_function = |name: &&str| {
        name.strip_prefix("subgroup").is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    let takes_builtin = |&id: &Id| {
        let declaration = graph.declarations[id];
        let (Form::Struct(fields) | Form::Function { parameters: fields, .. }) =
            &reached.needed[&id].parts.form
        else {
            return false;
        };
        fields
            .iter()
            .filter_map(|field| field.builtin)
            .any(|it| declaration.text(it).contains("subgroup"))
    };
    graph.extensions.contains("subgroups")
        || reached.built_ins.iter().any(is_function)
        || reached.order.iter().any(takes_builtin)
}

fn declared(graph: &Graph<'_>, id: Id, linked: String) -> Declared {
    let (declaration, scope) = (graph.declarations[id], graph.scope_of(id));
    let is_collective = declaration.name() == "scan"
        && std::ptr::eq(declaration.fragment, library::file("workgroup/scan"));
    let workgroup = || graph.module_named(graph.modules[declaration.module].scope, "workgroup");
    let role = is_collective.then(workgroup).flatten().map(|it| &graph.scopes[it].program.role);
    Declared {
        linked,
        name: Name { module: scope.path.clone(), name: declaration.name().to_owned() },
        collective_threads: match role {
            Some(Role::Workgroup { threads, .. }) => Some(*threads),
            _ => None,
        },
        fragment: declaration.fragment.clone(),
        offset: declaration.item.name.start,
    }
}

/// Every name that a call may bind, whether or not an entry point uses it.
fn arguments(graph: &Graph<'_>) -> Result<Vec<Name>> {
    let mut names = Vec::new();
    for (id, it) in graph.declarations.entries() {
        if matches!(it.item.kind, Kind::Variable)
            && matches!(it.form()?, Form::Variable { group: Some(_) })
        {
            names
                .push(Name { module: graph.scope_of(id).path.clone(), name: it.name().to_owned() });
        }
    }
    let accessors = graph
        .accessors
        .entries()
        .map(|(_, it)| it)
        .filter(|it| it.kind != AccessorKind::WorkgroupSize && it.spelling != "grid_len");
    names.extend(accessors.map(|it| it.argument.clone()));
    Ok(names)
}
