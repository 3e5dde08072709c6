//! The names that declarations have once they are in one module.
//!
//! A name stays as it was written unless that would change a meaning. Then it gains its module's name,
//! so `item::unpack` becomes `item_unpack`. The user's names have the first claim.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::accessors::{CALL_STRUCT, GRID_FUNCTION};
use super::emit::Style;
use super::graph::{Graph, Id};
use super::reach::{Needed, Reached};
use super::resolve::Meaning;
use super::{CALL_VARIABLE, COUNTED_MEMBER, GRID_ENTRY_MEMBER, LENGTHS_VARIABLE};
use crate::syntax::Kind;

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

pub type Names<'a> = FxHashMap<Meaning, Cow<'a, str>>;

pub fn name_all<'a>(graph: &Graph<'a>, reached: &Reached<'a>, style: Style) -> Names<'a> {
    let mut claims: Vec<_> = (reached.order.iter())
        .map(|&id| Claim::of_declaration(graph, id))
        .chain(reached.accessors.iter().map(|&index| Claim::of_accessor(graph, index)))
        .collect();
    if style == Style::Listing {
        let usual = usual_spellings(graph, reached);
        for claim in claims.iter_mut().filter(|claim| !claim.is_users) {
            claim.spelling =
                usual.get(&claim.meaning).map_or(claim.spelling.clone(), |&it| it.into());
        }
    }
    let mut standings = standings(graph, reached, &claims);
    let mut names = Names::with_capacity_and_hasher(claims.len(), Default::default());
    let of_users = |are_users| claims.iter().filter(move |claim| claim.is_users == are_users);
    for Claim { meaning, spelling, is_users } in of_users(true).chain(of_users(false)) {
        let mut name = spelling.clone();
        for copy in 1.. {
            let standing = standings.entry(name.clone()).or_default();
            let is_shared = copy == 1 && !is_users && standing.claims > 1;
            let is_hidden = || standing.owners.iter().any(|&id| uses(graph, reached, id, *meaning));
            if name.is_empty() || !(standing.is_taken || is_shared || is_hidden()) {
                standing.is_taken = true;
                break;
            }
            let qualified = [&qualifier(graph, *meaning), "_", spelling].concat();
            name = if copy == 1 { qualified } else { format!("{qualified}_{copy}") }.into();
        }
        names.insert(*meaning, name);
    }
    names
}

/// What stands in the way of giving out a name.
#[derive(Default)]
struct Standing {
    is_taken: bool,
    /// How many things are spelled so.
    claims: u32,
    /// The functions that have a local of that name.
    owners: Vec<Id>,
}

fn standings<'a>(
    graph: &Graph<'a>,
    reached: &Reached<'a>,
    claims: &[Claim<'a>],
) -> FxHashMap<Cow<'a, str>, Standing> {
    let mut all = FxHashMap::<Cow<'_, str>, Standing>::default();
    all.reserve(KEPT.len() + 2 * claims.len());
    for &name in KEPT.iter().chain(&reached.built_ins) {
        all.entry(name.into()).or_default().is_taken = true;
    }
    for claim in claims {
        all.entry(claim.spelling.clone()).or_default().claims += 1;
    }
    for &id in &reached.order {
        for &local in &reached.needed[&id].parts.locals {
            let owners =
                &mut all.entry(graph.declarations[id].text(local).into()).or_default().owners;
            owners.extend((owners.last() != Some(&id)).then_some(id));
        }
    }
    all
}

struct Claim<'a> {
    meaning: Meaning,
    spelling: Cow<'a, str>,
    is_users: bool,
}

impl<'a> Claim<'a> {
    fn of_declaration(graph: &Graph<'a>, id: Id) -> Self {
        let declaration = graph.declarations[id];
        Self {
            meaning: Meaning::Declared(id),
            spelling: declaration.name().into(),
            is_users: declaration.fragment.is_users() || declaration.name().is_empty(),
        }
    }

    fn of_accessor(graph: &Graph<'_>, index: u32) -> Self {
        let spelling = graph.accessors[index].spelling.clone().into();
        Self { meaning: Meaning::Accessor(index), spelling, is_users: false }
    }
}

/// What goes before a name that cannot stay as it is: its module's, or else its file's.
fn qualifier(graph: &Graph<'_>, meaning: Meaning) -> String {
    let (module, otherwise) = match meaning {
        Meaning::Accessor(index) => (&graph.accessors[index].argument.module, "call"),
        Meaning::Declared(id) => {
            let fragment = graph.declarations[id].fragment;
            let file = fragment.package().and_then(|_| {
                let stem = fragment.name().rsplit('/').next()?.strip_suffix(".wgsl")?;
                Some(stem).filter(|stem| stem.chars().all(|c| c.is_ascii_alphabetic() || c == '_'))
            });
            (&graph.scope_of(id).path, file.unwrap_or("own"))
        }
    };
    if module.is_empty() { otherwise.to_owned() } else { module.replace("::", "_") }
}

/// Whether `function` uses a thing, which its locals must then not hide. An alias may be written out
/// where it is used, so what it uses counts too.
fn uses(graph: &Graph<'_>, reached: &Reached<'_>, function: Id, wanted: Meaning) -> bool {
    let (mut unread, mut aliases) = (vec![function], FxHashSet::default());
    while let Some(id) = unread.pop() {
        for &meaning in reached.needed[&id].meanings.iter().flatten() {
            if meaning == wanted {
                return true;
            }
            if let Meaning::Declared(alias) = meaning
                && matches!(graph.declarations[alias].item.kind, Kind::Alias)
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
    for (&id, Needed { parts, meanings }) in &reached.needed {
        let user = graph.declarations[id];
        for (meaning, used) in meanings.iter().zip(&parts.uses) {
            if let Some(meaning) = meaning.filter(|_| !used.has_steps) {
                *counts.entry((meaning, user.text(used.path))).or_default() += 1;
            }
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&((_, spelling), count)| (count, spelling));
    counts.into_iter().map(|(pair, _)| pair).collect()
}
