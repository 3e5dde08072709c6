//! The library fragments that a program gets by naming something in them.

use super::entry::entry_points;
use super::outline::Outline;
use super::token::{self, Token};
use crate::library::wgsl;
use crate::{Fragment, Program};

pub fn wanted_by(outline: &Outline) -> Vec<Fragment> {
    let offered = [
        (["Workgroup", "workgroup_index"], wgsl!("dispatch/workgroup")),
        (["Invocation", "thread_index"], wgsl!("dispatch/invocation")),
        (["f64_to_words", "f64_from_words"], wgsl!("scalars/f64_bits")),
    ];
    let is_wanted = |names: &[&str]| {
        names.iter().any(|name| outline.mentions(name))
            && !names.iter().any(|name| outline.declares(name))
    };
    let offered = offered.into_iter().filter(|(names, _)| is_wanted(names));
    offered.map(|(_, helper)| helper).chain(wide_integers(outline)).collect()
}

/// `i64_add` and its kin, one by one, since a program may have its own of any of those names.
fn wide_integers(outline: &Outline) -> Vec<Fragment> {
    let names = wgsl!("scalars/wide_names");
    let is_wanted = |line: &&str| {
        let name = line.strip_prefix("fn ").and_then(|rest| rest.split('(').next());
        name.is_some_and(|name| outline.mentions(name) && !outline.declares(name))
    };
    let lines = names.text().lines().map(|line| Some(line).filter(is_wanted).unwrap_or_default());
    let text = lines.collect::<Vec<_>>().join("\n");

    let mut wanted = Vec::new();
    if !text.trim().is_empty() {
        wanted.push(Fragment::library_file(names.name(), &text));
        wanted.extend((!outline.declares("lanework_add")).then(|| wgsl!("scalars/wide")));
    }
    wanted
}

/// The program with the portable collectives, if it has the subgroup ones and a user's entry point
/// that they do not suit. Subgroups have a known order only in a workgroup of one dimension.
pub fn with_suitable_collectives(program: &Program, outline: &Outline) -> Option<Program> {
    let subgroup = wgsl!("collectives/subgroup");
    let is_subgroup = |fragment: &Fragment| fragment.text() == subgroup.text();
    program.fragments().iter().find(|fragment| is_subgroup(fragment))?;

    let threads = *outline.constants.get("THREADS")?;
    let value = |side: &[Token<'_>]| match side {
        [only] => outline.value_of(only.text),
        _ => None,
    };
    let is_unsuited = |fragment: &Fragment| {
        entry_points(&token::tokens(fragment.text())).any(|entry| {
            let wanted = std::iter::successors(Some(threads), |_| Some(1));
            entry.parameters.iter().any(|(field, _)| outline.unaliased(&field.ty) == "Thread")
                && entry.sides.iter().zip(wanted).any(|(side, wanted)| value(side) != Some(wanted))
        })
    };
    program.fragments().iter().find(|fragment| !fragment.is_ours() && is_unsuited(fragment))?;
    let portable = program.clone().without(is_subgroup).with(wgsl!("collectives/portable"));
    Some(portable.with_constant("SCAN_ROWS", threads / 16))
}
