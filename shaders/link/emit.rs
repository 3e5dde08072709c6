//! Writes the needed declarations under their new names.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::accessors::{self, Accessor, AccessorKind, IN_IMMEDIATES, IN_UNIFORM};
use super::graph::{Graph, Id};
use super::hooks::{MOST_ALIASES, WideParameter};
use super::linked::{Declared, Linked, Name, Origin};
use super::reach::Reached;
use super::resolve::Meaning;
use super::{Result, Target, naming};
use crate::library;
use crate::program::Role;
use crate::syntax::{Form, Span};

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
    names: &'g FxHashMap<Meaning, String>,
    origins: Vec<Origin>,
    /// The index in `reached.order` of the declaration that is being written.
    position: usize,
}

pub fn write<'a>(
    graph: &mut Graph<'a>,
    reached: &Reached<'a>,
    style: Style,
    target: Target,
) -> Result<Linked> {
    let names = &naming::name_all(graph, reached, style);
    let mut out = directives(graph, reached);
    out.reserve(32 << 10);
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
        origins: Vec::with_capacity(8 * reached.order.len()),
        position: 0,
    };
    for (position, &id) in reached.order.iter().enumerate() {
        writer.position = position;
        writer.declaration(id)?;
    }
    let accessors = writer.accessors()?;
    let Writer { out: source, origins, graph, .. } = writer;

    let name = |id: Id| names[&Meaning::Declared(id)].clone();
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
        arguments: arguments(graph),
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
        if let Form::Function { parameters, entry: Some(entry), .. } = &item.form {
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

    fn note_origin(&mut self, id: Id, source: usize) {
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
        let (meanings, item) = (&self.reached.meanings[&id], declaration.item);
        for index in item.uses_in(span) {
            let (Some(meaning), path) = (meanings[index], item.uses[index].path) else { continue };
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
        let Form::Alias(ty) = declaration.item.form else { return None };
        let is_needed = || !declaration.fragment.is_users() || self.is_a_plain_array(id, 0);
        ty.filter(|_| self.style == Style::Unrolled && is_needed())
    }

    /// Whether `id` is an alias of an array whose text means the same wherever it is written. A local may hide one of WGSL's
    /// own names, and each expression with an override is a length of its own.
    fn is_a_plain_array(&self, id: Id, depth: u32) -> bool {
        let (declarations, meanings) = (&self.graph.declarations, &self.reached.meanings[&id]);
        let is_a_local = |name: &str| {
            let mut functions = self.reached.order.iter().map(|&id| declarations[id]);
            functions.any(|it| it.item.locals.iter().any(|&local| it.text(local) == name))
        };
        let name = |at: usize| declarations[id].text(declarations[id].item.uses[at].path);
        let is_plain = |(at, meaning): (usize, &Option<Meaning>)| match *meaning {
            Some(Meaning::Declared(used)) => {
                !matches!(declarations[used].item.form, Form::Override)
            }
            _ => !is_a_local(name(at)),
        };
        match (&declarations[id].item.form, &meanings[..]) {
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
        let mut wanted: Vec<_> = self
            .reached
            .accessors
            .iter()
            .map(|&at| (self.graph.accessors[at].clone(), at))
            .collect();
        // Positional arguments are in this order.
        wanted.sort_by_cached_key(|(it, at)| {
            (it.kind, it.argument.module.clone(), it.spelling(), *at)
        });
        let mut typed = Vec::new();
        for (wanted, index) in wanted {
            let start = self.out.len();
            match wanted.params {
                Some(params) => self.name(params, 0)?,
                None => self.out += "u32",
            }
            let (kind, function) = (wanted.kind, self.names[&Meaning::Accessor(index)].clone());
            typed.push((
                Accessor { kind, argument: wanted.argument, function },
                self.out.split_off(start),
            ));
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
            &declaration.item.form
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
fn arguments(graph: &Graph<'_>) -> Vec<Name> {
    let variables = graph.declarations.iter().enumerate();
    let variables =
        variables.filter(|(_, it)| matches!(it.item.form, Form::Variable { group: Some(_) }));
    let name = |(id, it): (Id, &super::graph::Declaration<'_>)| Name {
        module: graph.scope_of(id).path.clone(),
        name: it.name().to_owned(),
    };
    let accessors = graph
        .accessors
        .iter()
        .filter(|it| it.kind != AccessorKind::WorkgroupSize && it.spelling() != "grid_len");
    variables.map(name).chain(accessors.map(|it| it.argument.clone())).collect()
}
