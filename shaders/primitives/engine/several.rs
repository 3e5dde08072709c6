//! Generates the module `operator` for several operators at once. It begins with several.wgsl.

use lanework_shaders::{Fragment, Program};

use super::Fold;
use crate::variant::file;

pub(super) fn module(parts: &[Fold]) -> Program {
    let tally_words = |part: &Fold| part.tally().words();
    let value_words = |part: &Fold| part.value().words();
    let (tallies, values): (u32, u32) =
        (parts.iter().map(tally_words).sum(), parts.iter().map(value_words).sum());

    // Each `#` in `text` is the part's module, and each `x[..]` its own words of `x`.
    let each = |words: fn(&Fold) -> u32, text: &str| {
        let mut first = 0;
        let own = parts.iter().enumerate().map(|(at, part)| {
            let range = first..first + words(part);
            first = range.end;
            let slice = |of: &str| {
                let items: Vec<_> = range.clone().map(|word| format!("{of}[{word}]")).collect();
                format!("array<u32, {}>({})", items.len(), items.join(", "))
            };
            let text = text.replace("a[..]", &slice("a")).replace("b[..]", &slice("b"));
            text.replace('#', &format!("part{at}"))
        });
        own.collect::<Vec<_>>()
    };
    // The statements that return the `words` of each of `arrays`, as one, by way of `wrap`.
    let together = |arrays: Vec<String>, words: fn(&Fold) -> u32, wrap: &str| {
        let lets =
            arrays.iter().enumerate().map(|(at, array)| format!("    let own{at} = {array};\n"));
        let all = (parts.iter().enumerate())
            .flat_map(|(at, part)| (0..words(part)).map(move |word| format!("own{at}[{word}]")));
        let all: Vec<_> = all.collect();
        format!(
            "{}    return {wrap}(array<u32, {}>({}));",
            lets.collect::<String>(),
            all.len(),
            all.join(", ")
        )
    };
    let tally_of = |words, tally: &str| {
        together(each(words, &format!("#::operator::tally_to_words({tally})")), tally_words, "")
    };
    let [a, b] = ["a", "b"].map(|of| format!("#::operator::tally_from_words({of}[..])"));
    let stored = each(tally_words, &format!("#::result::raw_to_words(#::operator::store({a}))"));
    let text = format!(
        "const TALLY_WORDS = {tallies}u;
fn empty() -> Tally {{\n{}\n}}
fn skipped(place: u32) -> Tally {{\n{}\n}}
fn tally_at(item: item::Type, index: u32, place: u32) -> Tally {{\n{}\n}}
fn join(a: Tally, b: Tally) -> Tally {{\n{}\n}}
fn store(a: Tally) -> result::Raw {{\n{}\n}}
fn load(raw: result::Raw) -> Tally {{\n    let a: array<u32, {values}> = result::raw_to_words(raw);\n{}\n}}",
        tally_of(tally_words, "#::operator::empty()"),
        tally_of(tally_words, "#::operator::skipped(place)"),
        tally_of(tally_words, "#::tally_at(item, index, place)"),
        tally_of(tally_words, &format!("#::operator::join({a}, {b})")),
        together(stored, value_words, "result::raw_from_words"),
        tally_of(value_words, "#::operator::load(#::result::raw_from_words(a[..]))"),
    );
    parts.iter().enumerate().fold(
        file("engine/several").with(Fragment::new("<several>", &text)),
        |all, (at, part)| {
            all.with_module(
                &format!("part{at}"),
                file("engine/operand").with_all(part.operator(&[])),
            )
        },
    )
}
