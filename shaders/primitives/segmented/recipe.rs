//! Scan and reduce by segment. The scan's entry points and knobs are those of [scan](crate::scan).

use lanework_shaders::Program;
use lanework_shaders::authoring::{DeviceClass, Knob, Tuning};

use crate::engine::{Carry, ENGINE_THREADS, Fold, Reach, Source, emitting, per_quad};
use crate::variant::{held_size, items_of_size, threads};
use crate::{Shape, Survey, Variant};

/// Items of 4 bytes in a thread's run of a reduction.
pub const ITEMS: Knob = Knob::new("segment_items", 16, |n| (1..=24).contains(&n))
    .on(DeviceClass::Nvidia, 20)
    .on(DeviceClass::Cpu, 4)
    .at_most_for_slow_compiler(4);
/// The widest row that one thread reduces alone, in items.
pub const NARROW_WIDTH: Knob = Knob::new("narrow_width", 8, |n| n <= 64);
/// How many such rows of 4-byte items it takes.
pub const NARROW_ROWS: Knob = Knob::new("narrow_rows", 2, |n| (1..=8).contains(&n));
pub(crate) const KNOBS: [Knob; 3] = [ITEMS, NARROW_WIDTH, NARROW_ROWS];

/// A reduction's program, and what the host needs beyond its shape.
#[derive(Clone, Debug)]
pub struct Reduction {
    /// Entry points `reduce_narrow_rows`, `reduce_rows`, `find_corners`, `reduce_segments` and `join_spans`.
    pub variant: Variant,
    /// The items and offsets in a tile.
    pub step: u32,
    /// The narrow rows that a workgroup takes.
    pub narrow_rows: u32,
}

/// Entry points `start_marks` and `mark_offsets`, which come before a scan.
pub fn marker(tuning: &Tuning) -> Variant {
    Variant::new("segmented/mark_cuts", Program::default(), Shape::plain(tuning, 7))
}

/// A scan of each segment.
pub fn scan(tuning: &Tuning, fold: &Fold, (source, reach): (Source, Reach)) -> Variant {
    let own = ("segmented/segmented_scan", fold.program(None).with_all(reach.hooks()));
    fold.reading(tuning, emitting(tuning, own, fold.demand(Carry::of_segments), source), 5)
}

/// Entry point `pick_totals`, which comes after a scan.
pub fn picker(tuning: &Tuning, fold: &Fold) -> Variant {
    Variant::new("segmented/pick_totals", fold.program(None), Shape::plain(tuning, 1))
}

/// The total of each segment.
pub fn reduce(tuning: &Tuning, fold: &Fold) -> Reduction {
    let tally = fold.tally();
    let size = tally.size().max(fold.item.size() / 2);
    let per_quad =
        if size <= 12 && fold.item.size() > 1 { per_quad(&fold.item, fold.sources()) } else { 0 };
    let items = items_of_size(tuning.get(&ITEMS), size);
    let items = if per_quad == 0 { items | 1 } else { items.next_multiple_of(per_quad) };

    let (carry, threads) =
        (Carry::of_segments(fold), threads(tuning).min(tuning.get(&ENGINE_THREADS)));
    let mut shape = carry.fitted(tuning, (threads, items), (items | 1) * held_size(&tally) + 4);
    // Each span leaves two carries, in a binding that the corners share.
    let bindable = tuning.binding_bytes / u64::from(4 * carry.bytes);
    shape.spans = u64::from(shape.spans).min(bindable.max(1)) as u32;
    // The runs may begin most of a quad early, and must reach a cut after the tile's last item.
    let (step, rows) =
        (shape.tile() - per_quad.max(1), items_of_size(tuning.get(&NARROW_ROWS), size));
    let hooks = (fold.program(None).with_all(carry.hooks(tuning, shape)))
        .with_constant("PER_QUAD", per_quad)
        .with_constant("CUTS_AT_ONCE", items.div_ceil(4))
        .with_constant("STEP", step)
        .with_constant("ROWS", rows);
    let variant = Variant::new("segmented/segmented_reduce", hooks, shape);
    let variant = fold.reading(tuning, Variant { has_quads: per_quad != 0, ..variant }, 3);
    Reduction { variant, step, narrow_rows: rows * shape.threads() }
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add("mark_cuts", marker(survey.tuning));
    survey.add_each("segmented_reduce", |tuning, fold| reduce(tuning, fold).variant);
    for source in [Source::Separate, Source::InPlace] {
        let name = format!("segmented_scan, {source:?}");
        survey.add_each(&name, |tuning, fold| scan(tuning, fold, (source, Reach::Whole)));
    }
    let in_chunks = (Source::Separate, Reach::Chunk);
    survey.add_first("segmented_scan, in chunks", |tuning, fold| scan(tuning, fold, in_chunks));
    survey.add_first("segmented_reduce, from a scan", picker);
}
