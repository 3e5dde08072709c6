//! The names that declarations have once they are in one module.
//!
//! A name stays as it was written unless that would change a meaning. Then it gains its module's name,
//! so `item::unpack` becomes `item_unpack`. The user's names have the first claim.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::accessors::{CALL_STRUCT, GRID_FUNCTION};
use super::emit::Style;
use super::graph::{Graph, Id};
use super::reach::Reached;
use super::resolve::Meaning;
use super::{CALL_VARIABLE, COUNTED_MEMBER, GRID_ENTRY_MEMBER, LENGTHS_VARIABLE};
use crate::syntax::Form;

/// What the accessors' WGSL declares or uses, and the words of `var<..>`.
const KEPT: [&str; 19] = [
    CALL_STRUCT,
    CALL_VARIABLE,
    COUNTED_MEMBER,
    GRID_ENTRY_MEMBER,
    GRID_FUNCTION,
    LENGTHS_VARIABLE,
    "array",
    "select",
    "u32",
    "vec3u",
    "vec4",
    "function",
    "immediate",
    "private",
    "read",
    "read_write",
    "storage",
    "uniform",
    "workgroup",
];

pub fn name_all(
    graph: &Graph<'_>,
    reached: &Reached<'_>,
    style: Style,
) -> FxHashMap<Meaning, String> {
    // The functions that have a local of each name.
    let mut owners = FxHashMap::<_, Vec<Id>>::default();
    for (id, function) in reached.order.iter().map(|&id| (id, graph.declarations[id])) {
        for &local in &function.item.locals {
            owners.entry(function.text(local)).or_default().push(id);
        }
    }
    owners.values_mut().for_each(Vec::dedup);
    let mut accessors: Vec<_> = reached.accessors.iter().copied().collect();
    accessors.sort_unstable();

    let mut claims: Vec<_> = (reached.order.iter())
        .map(|&id| Claim::of_declaration(graph, id))
        .chain(accessors.into_iter().map(|index| Claim::of_accessor(graph, index)))
        .collect();
    if style == Style::Listing {
        let usual = usual_spellings(graph, reached);
        for claim in claims.iter_mut().filter(|claim| !claim.is_users) {
            claim.spelling =
                usual.get(&claim.meaning).map_or(claim.spelling.clone(), |&it| it.into());
        }
    }
    claims.sort_by_key(|claim| !claim.is_users);
    let mut claimants =
        FxHashMap::<_, u32>::with_capacity_and_hasher(claims.len(), Default::default());
    claims.iter().for_each(|claim| *claimants.entry(&*claim.spelling).or_default() += 1);

    let mut taken: FxHashSet<Cow<'_, str>> =
        KEPT.iter().chain(&reached.built_ins).map(|&name| name.into()).collect();
    taken.reserve(claims.len());
    let mut names = FxHashMap::with_capacity_and_hasher(claims.len(), Default::default());
    for Claim { meaning, spelling, module, is_users } in &claims {
        let is_free = |name: &str| {
            let mut hiders = owners.get(name).into_iter().flatten();
            name.is_empty()
                || !(taken.contains(name) || hiders.any(|&id| uses(graph, reached, id, *meaning)))
        };
        let plain = (*is_users || claimants[&**spelling] == 1).then(|| Cow::from(&**spelling));
        let qualified = (1..).map(|copy| {
            let name = format!("{}_{spelling}", module.replace("::", "_"));
            Cow::from(if copy == 1 { name } else { format!("{name}_{copy}") })
        });
        let name = plain
            .into_iter()
            .chain(qualified)
            .find(|name| is_free(name))
            .expect("names never run out");
        names.insert(*meaning, name.to_string());
        taken.insert(name);
    }
    names
}

struct Claim<'a> {
    meaning: Meaning,
    spelling: Cow<'a, str>,
    /// What to put before it, if need be.
    module: &'a str,
    is_users: bool,
}

impl<'a> Claim<'a> {
    fn of_declaration(graph: &'a Graph<'_>, id: Id) -> Self {
        let (declaration, path) = (graph.declarations[id], &*graph.scope_of(id).path);
        let file = declaration.fragment.package().and_then(|_| {
            let stem = declaration.fragment.name().rsplit('/').next()?.strip_suffix(".wgsl")?;
            Some(stem).filter(|stem| stem.chars().all(|c| c.is_ascii_alphabetic() || c == '_'))
        });
        Self {
            meaning: Meaning::Declared(id),
            spelling: declaration.name().into(),
            module: if path.is_empty() { file.unwrap_or("own") } else { path },
            is_users: declaration.fragment.is_users() || declaration.name().is_empty(),
        }
    }

    fn of_accessor(graph: &'a Graph<'_>, index: usize) -> Self {
        let module = &graph.accessors[index].argument.module;
        Self {
            meaning: Meaning::Accessor(index),
            spelling: graph.accessors[index].spelling().into(),
            module: if module.is_empty() { "call" } else { module },
            is_users: false,
        }
    }
}

/// Whether `function` uses a thing, which its locals must then not hide. An alias may be written out
/// where it is used, so what it uses counts too.
fn uses(graph: &Graph<'_>, reached: &Reached<'_>, function: Id, wanted: Meaning) -> bool {
    let (mut unread, mut aliases) = (vec![function], FxHashSet::default());
    while let Some(id) = unread.pop() {
        for &meaning in reached.meanings[&id].iter().flatten() {
            if meaning == wanted {
                return true;
            }
            if let Meaning::Declared(alias) = meaning
                && matches!(graph.declarations[alias].item.form, Form::Alias(_))
                && aliases.insert(alias)
            {
                unread.push(alias);
            }
        }
    }
    false
}

/// What each thing is most often called where it is used. A reader knows the engine's `Carry`, and not
/// the element's `Type` that fills that hook.
fn usual_spellings<'a>(graph: &Graph<'a>, reached: &Reached<'_>) -> FxHashMap<Meaning, &'a str> {
    let mut counts = FxHashMap::<_, u32>::default();
    for (&id, meanings) in &reached.meanings {
        let user = graph.declarations[id];
        for (meaning, used) in meanings.iter().zip(&user.item.uses) {
            let spelling = user.text(used.path);
            if let Some(meaning) = meaning.filter(|_| !spelling.contains(':')) {
                *counts.entry((meaning, spelling)).or_default() += 1;
            }
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&((_, spelling), count)| (count, spelling));
    counts.into_iter().map(|(pair, _)| pair).collect()
}
