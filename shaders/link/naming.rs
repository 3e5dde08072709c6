//! The names that declarations have once they are in one module.
//!
//! A name stays as it was written unless that would change a meaning. Then it gains its module's name,
//! so `item::unpack` becomes `item_unpack`. The user's names have the first claim.

use rustc_hash::{FxHashMap, FxHashSet};

use super::accessors::{CALL_STRUCT, GRID_FUNCTION};
use super::emit::Style;
use super::graph::{Graph, Id};
use super::hooks::MOST_ALIASES;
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
    let users = users_of_each(graph, reached);
    let mut locals = FxHashSet::default();
    for (id, function) in reached.order.iter().map(|&id| (id, graph.declarations[id])) {
        locals.extend(function.item.locals.iter().map(|&local| (id, function.text(local))));
    }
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
    let mut claimants = FxHashMap::<_, u32>::default();
    claims.iter().for_each(|claim| *claimants.entry(&*claim.spelling).or_default() += 1);

    let mut taken: FxHashSet<String> =
        KEPT.iter().chain(&reached.built_ins).map(|&name| name.to_owned()).collect();
    let mut names = FxHashMap::with_capacity_and_hasher(claims.len(), Default::default());
    for Claim { meaning, spelling, module, is_users } in &claims {
        let is_free = |name: &str| {
            let hides_it = |&user: &Id| locals.contains(&(user, name));
            name.is_empty()
                || !(taken.contains(name)
                    || users.get(meaning).is_some_and(|all| all.iter().any(hides_it)))
        };
        let plain = (*is_users || claimants[&**spelling] == 1).then(|| spelling.to_string());
        let qualified = (1..).map(|copy| {
            let name = format!("{}_{spelling}", module.replace("::", "_"));
            if copy == 1 { name } else { format!("{name}_{copy}") }
        });
        let name = plain
            .into_iter()
            .chain(qualified)
            .find(|name| is_free(name))
            .expect("names never run out");
        taken.insert(name.clone());
        names.insert(*meaning, name);
    }
    names
}

struct Claim<'a> {
    meaning: Meaning,
    spelling: std::borrow::Cow<'a, str>,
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

/// The functions that use each thing, whose locals must not hide it. An alias may be written out
/// where it is used, so what it uses counts too.
fn users_of_each(graph: &Graph<'_>, reached: &Reached<'_>) -> FxHashMap<Meaning, Vec<Id>> {
    let mut users = FxHashMap::<_, Vec<Id>>::default();
    for &user in reached.order.iter().filter(|&&id| !graph.declarations[id].item.locals.is_empty())
    {
        let mut unread = vec![(user, 0)];
        while let Some((id, depth)) = unread.pop() {
            for &meaning in reached.meanings[&id].iter().flatten() {
                let known = users.entry(meaning).or_default();
                if known.last() == Some(&user) {
                    continue;
                }
                known.push(user);
                if let Meaning::Declared(alias) = meaning
                    && matches!(graph.declarations[alias].item.form, Form::Alias(_))
                    && depth < MOST_ALIASES
                {
                    unread.push((alias, depth + 1));
                }
            }
        }
    }
    users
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
