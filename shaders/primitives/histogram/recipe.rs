//! Histograms.

use lanework_shaders::authoring::{DeviceClass, ElementType, Knob, ScalarType, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::engine::{Filter, Flagging, per_quad, spans, with_flags};
use crate::table::Others;
use crate::users::with_users;
use crate::variant::{RESIDENT_BYTES, items_of_size};
use crate::{Shape, Survey, Variant};

/// Items of 4 bytes that a thread loads at a time.
pub const ITEMS: Knob = Knob::new("histogram_items", 16, |n| (1..=16).contains(&n))
    .on(DeviceClass::Cpu, 4)
    .at_most_for_slow_compiler(8);
/// 1 if a thread adds a run of equal keys at once, because the device would queue them.
pub const MERGES_RUNS: Knob = Knob::new("merges_runs", 1, |n| n <= 1).on(DeviceClass::Nvidia, 0);
/// The most times that the input is read, for a window of the bins each. Past that, they stay in storage.
pub const WINDOWS: Knob =
    Knob::new("histogram_windows", 4, |n| (1..=32).contains(&n)).on(DeviceClass::Nvidia, 14);
/// The most workgroups. Each ends by adding its bins to the result.
pub const WORKGROUPS: Knob = Knob::new("histogram_workgroups", 2048, |n| (1..=4096).contains(&n))
    .on(DeviceClass::Nvidia, 1584);
/// The same for few bins and no map, where it is known that so many are resident at once.
pub const PLAIN_WORKGROUPS: Knob =
    Knob::new("plain_histogram_workgroups", 4096, |n| (1..=4096).contains(&n))
        .on(DeviceClass::Nvidia, 528);
pub(crate) const KNOBS: [Knob; 5] = [ITEMS, MERGES_RUNS, WINDOWS, WORKGROUPS, PLAIN_WORKGROUPS];

/// The tiles that are worth a workgroup.
const TILES: u32 = 4;
/// The workgroup memory of a histogram whose bins fit it. Twice as many workgroups are then resident.
const SMALL_BYTES: u32 = 8 << 10;

/// What a histogram counts.
#[derive(Clone, Debug)]
pub struct Binning {
    /// The type in the input.
    pub item: ElementType,
    /// An expression, or declarations that have `map`.
    pub map: Option<Fragment>,
    /// The type that is binned: an integer of up to 32 bits, or `f32`.
    pub key: ElementType,
    /// Whether the caller lists the edges.
    pub is_listed: bool,
}

impl Binning {
    /// Whether the keys are floats, whose even bins need their edges found first.
    pub fn has_floats(&self) -> bool {
        self.key.scalar().is_some_and(ScalarType::is_float)
    }

    /// What bins.wgsl needs.
    pub(crate) fn hooks(&self) -> Program {
        Program::default()
            .with_flag("ARE_FLOATS", self.has_floats())
            .with_flag("IS_LISTED", self.is_listed)
    }

    /// What goes in the user's module.
    pub(crate) fn map(&self) -> Option<Fragment> {
        self.map
            .as_ref()
            .map(|map| map.or_function("fn map(item: item::Type, index: u32) -> key::Type"))
    }
}

/// The sizes to build `count_locally` in, by their most bins, fastest first.
pub fn local_bins(tuning: &Tuning) -> [u32; 2] {
    [SMALL_BYTES, RESIDENT_BYTES]
        .map(|bytes| 1 << (tuning.workgroup_bytes.min(bytes) / 4).max(1).ilog2())
}

/// Entry points `count_locally`, for windows of `local_bins` bins, and `count_globally`. They take a
/// workgroup for each block, up to the shape's `spans`.
pub fn variant(
    tuning: &Tuning,
    (binning, filter): (&Binning, &Filter),
    local_bins: u32,
) -> Variant {
    let Binning { item, map, key, .. } = binning;
    let sources = Vec::from_iter(map.iter().chain(filter.predicate()));
    let per_quad = per_quad(item, sources.iter().copied());
    let hooks = (binning.hooks().with_element("item", item).with_element("key", key))
        .with_all(with_flags(filter.hooks(), filter.flagging()))
        .with_constant("PER_QUAD", per_quad)
        .with_constant("LOCAL_BINS", local_bins)
        .with_flag("MERGES_RUNS", tuning.get(&MERGES_RUNS) != 0)
        .with_flag("HAS_MAP", map.is_some());
    let prelude = "import item::Type as Item; import key::Type as Operand;";
    let hooks = with_users(hooks, filter.keep().into_iter().chain(binning.map()), [item], prelude);
    // Narrow items come many to a load, and a thread should have several loads under way.
    let items = tuning.get(&ITEMS) << u32::from(per_quad > 4 && !tuning.has_slow_compiler);
    let items = items_of_size(items, item.size()).next_multiple_of(per_quad.max(1));
    let mut shape = Shape::plain(tuning, items);
    (shape.rounds, shape.spans) = (TILES, spans(tuning).min(tuning.get(&WORKGROUPS)));
    let others =
        Others { bindings: 2 + u32::from(filter.flagging().is_some()), sources, result: None };
    let variant = Variant::new("histogram/histogram", hooks, shape).reading(tuning, item, others);
    Variant { has_quads: per_quad != 0, ..variant }
}

/// Entry point `find_edges`.
pub fn edges(tuning: &Tuning) -> Variant {
    Variant::new("histogram/find_edges", Program::default(), Shape::plain(tuning, 1))
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for scalar in [ScalarType::U8, ScalarType::U32, ScalarType::I32, ScalarType::F32] {
        let (key, map) =
            (ElementType::of(scalar), (scalar == ScalarType::I32).then(|| "-item".into()));
        let binning = Binning { item: key.clone(), map, key, is_listed: false };
        for bins in local_bins(survey.tuning) {
            let name = format!("histogram, {}, {bins} bins", scalar.name());
            survey.add(name, variant(survey.tuning, (&binning, &Filter::All), bins));
        }
    }
    let (item, key) = (ElementType::of(ScalarType::U64), ElementType::of(ScalarType::U32));
    let wide = Binning { item, map: Some("item.y".into()), key, is_listed: true };
    let [bins, _] = local_bins(survey.tuning);
    survey.add(
        "histogram, of a map of u64, by edges",
        variant(survey.tuning, (&wide, &Filter::Flags(Flagging::Validity)), bins),
    );
    survey.add("find_edges", edges(survey.tuning));
}
