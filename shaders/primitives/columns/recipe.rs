//! Reductions and scans down the columns of a matrix.

use lanework_shaders::authoring::DeviceClass::{Cpu, Nvidia};
use lanework_shaders::authoring::{Knob, Tuning};

use crate::engine::{Carry, ENGINE_THREADS, Fold, Source};
use crate::variant::{items_of_size, threads};
use crate::{Survey, Variant};

/// Rows of 4-byte items that a thread loads at a time.
pub const ITEMS: Knob = Knob::new("column_items", 16, |n| (1..=32).contains(&n))
    .on(Cpu, 4)
    .at_most_for_slow_compiler(4);
/// Threads enough to fill the device.
pub const STRIPS: Knob = Knob::new("column_strips", 1 << 16, |n| (1..=1 << 20).contains(&n))
    .on(Nvidia, 132 << 10)
    .on(Cpu, 1 << 13);
/// The columns of 4-byte items in a panel.
pub const PANEL_COLUMNS: Knob =
    Knob::new("panel_columns", 16, |n| n.is_power_of_two() && n <= 64).on(Nvidia, 32);
/// The bands that a workgroup takes of its panel at a time.
pub const PANEL_BANDS: Knob = Knob::new("panel_bands", 16, |n| (1..=32).contains(&n))
    .on(Nvidia, 32)
    .on(Cpu, 4)
    .at_most_for_slow_compiler(4);
/// Panels enough to keep the memory busy.
pub const PANELS: Knob = Knob::new("column_panels", 64, |n| n > 0).on(Nvidia, 72);
pub(crate) const KNOBS: [Knob; 5] = [ITEMS, STRIPS, PANEL_COLUMNS, PANEL_BANDS, PANELS];

/// One workgroup joins all the bands of a column.
const MOST_BANDS: u64 = 1 << 14;
/// Each thread of a panel joins the totals of all its bands, which would cost too much for larger ones.
const MOST_PANEL_WORDS: u32 = 4;

/// How a workgroup of `scan_panels` is laid out.
#[derive(Clone, Copy, Debug)]
pub struct Panel {
    /// Its columns.
    pub columns: u32,
    bands: u32,
}

impl Panel {
    /// `None` if the fold's totals are too large.
    pub fn of(tuning: &Tuning, fold: &Fold) -> Option<Self> {
        let carry = Carry::of(&fold.unsegmented());
        let threads = tuning.most_threads.min(tuning.workgroup_bytes / (2 * carry.bytes));
        let columns = items_of_size(tuning.get(&PANEL_COLUMNS), fold.item.size());
        let bands = tuning.get(&PANEL_BANDS).min(threads / columns);
        (carry.words <= MOST_PANEL_WORDS && bands > 0).then_some(Self { columns, bands })
    }

    /// Whether rows of `width` make enough panels.
    pub fn suits(self, tuning: &Tuning, width: u32) -> bool {
        width.div_ceil(self.columns) >= tuning.get(&PANELS)
    }
}

/// Entry points `total_bands`, `join_bands`, `scan_bands` and, if there is a [`Panel`], `scan_panels`.
pub fn variant(tuning: &Tuning, fold: &Fold, source: Source) -> Variant {
    let whole = fold.unsegmented();
    let (carry, size) = (Carry::of(&whole), whole.item.size().max(whole.tally().size()));
    let threads = threads(tuning).min(tuning.get(&ENGINE_THREADS));
    let shape = carry.fitted(tuning, (threads, items_of_size(tuning.get(&ITEMS), size)), 0);
    let panel = Panel::of(tuning, fold);
    let mut hooks = (whole.program(None).with_all(carry.hooks(tuning, shape)))
        .with_flag("IN_PLACE", source == Source::InPlace)
        .with_flag("HAS_PANELS", panel.is_some());
    if let Some(Panel { columns, bands }) = panel {
        hooks = hooks.with_constant("PANEL_COLUMNS", columns).with_constant("PANEL_BANDS", bands);
    }
    fold.reading(tuning, Variant::new("columns/columns", hooks, shape), 2)
}

/// How many bands to cut so many rows of `width` into.
pub fn bands(tuning: &Tuning, variant: &Variant, width: u32, rows: usize) -> u32 {
    let (shape, width) = (variant.shape, u64::from(width));
    let launchable = u64::from(tuning.most_workgroups);
    let bindable = tuning.binding_bytes / 4 / u64::from(shape.carry_words);
    let strips =
        u64::from(tuning.get(&STRIPS)).min(bindable).min(launchable * u64::from(shape.threads()));
    let bands = (strips / width).min(rows as u64 / u64::from(4 * shape.items)).min(MOST_BANDS);
    // A few bands are not worth a workgroup for each column.
    if bands < 3 || width > launchable { 1 } else { bands as u32 }
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add_each("columns", |tuning, fold| {
        let source = if fold.item.size() == 16 { Source::InPlace } else { Source::Separate };
        variant(tuning, fold, source)
    });
}
