//! Compaction and run lengths. Their entry points are `total_spans`, `emit_spans` and maybe `single_pass`.

use super::Variant;
use super::engine::{Source, Totals, emitting, totalling};
use super::shape::{Shape, items_of_size};
use crate::library::wgsl;
use crate::types::Type;
use crate::{Fragment, Program, Tuning};

/// How compaction decides what to keep.
#[derive(Clone, Debug)]
pub enum Selection {
    /// By the user's `fn keep(item: Item, index: u32) -> bool`.
    Predicate(Fragment),
    /// By a word for each item.
    Flags,
    /// By a bit for each item.
    Mask,
    /// The first of each run of equal items.
    Distinct,
}

/// Compaction, which writes the kept items or their `indices`.
pub fn compact(tuning: &Tuning, item: &Type, selection: &Selection, indices: bool) -> Variant {
    let items = items_of_size(tuning.stream_items, item.size);
    let shape = Shape::single(tuning.threads, items).selecting(tuning, 1);
    let output = if indices { wgsl!("select/keep_indices") } else { wgsl!("select/keep_values") };
    let own =
        Program::new(wgsl!("collectives/count")).with(output).with(wgsl!("primitives/compact"));
    selecting(tuning, item, selection, shape, own)
}

/// Run-length encoding.
pub fn run_length(tuning: &Tuning, item: &Type) -> Variant {
    // The heads of a tile are staged, as a scan's items are.
    let items = items_of_size(tuning.scan_items.min(16), item.size);
    let shape = Shape { rounds: tuning.rounds, ..Shape::single(tuning.threads, items) };
    let own = Program::new(wgsl!("primitives/run_length"));
    selecting(tuning, item, &Selection::Distinct, shape.selecting(tuning, 2), own)
}

fn selecting(
    tuning: &Tuning,
    item: &Type,
    selection: &Selection,
    shape: Shape,
    own: Program,
) -> Variant {
    let selection = match selection {
        Selection::Predicate(keep) => {
            Program::new(wgsl!("select/predicate")).with_hook(keep, ("keep", 1), item)
        }
        Selection::Flags => Program::new(wgsl!("select/flags")),
        Selection::Mask => Program::new(wgsl!("select/mask")),
        Selection::Distinct => Program::new(wgsl!("select/distinct")),
    };
    let program = own
        .with_all(item.declare("Item"))
        .with_all(selection)
        .with(wgsl!("input/separate"))
        .with(wgsl!("input/chunk"))
        .with(wgsl!("input/selected"))
        .with(wgsl!("engine/select_tile"))
        .with_all(shape.collectives())
        .with_all(shape.ranking())
        .with_all(totalling(shape, Totals::AnyOrder, false));
    emitting(&tuning.for_selection(), program, shape, item.size, Source::Separate)
}
