//! Histograms.

use lanework_shaders::authoring::{DeviceClass, ElementType, Knob, ScalarType, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::engine::spans;
use crate::users::with_users;
use crate::variant::{RESIDENT_BYTES, items_of_size};
use crate::{Shape, Survey, Variant};

/// Items of 4 bytes that a thread loads at a time.
pub const ITEMS: Knob = Knob::new("histogram_items", 16, |n| (1..=16).contains(&n))
    .on(DeviceClass::Cpu, 4)
    .at_most_for_slow_compiler(8);
/// 1 if a thread adds a run of equal keys at once, because the device would queue them.
pub const MERGES_RUNS: Knob = Knob::new("merges_runs", 1, |n| n <= 1).on(DeviceClass::Nvidia, 0);
pub(crate) const KNOBS: [Knob; 2] = [ITEMS, MERGES_RUNS];

/// A workgroup ends by adding its bins to the result, which is worth it for this many tiles.
const TILES: u32 = 4;
/// The most workgroups that do so.
const MOST_WORKGROUPS: u32 = 2048;
/// The workgroup memory of a histogram whose bins fit it. Twice as many workgroups are then resident.
const SMALL_BYTES: u32 = 8 << 10;

/// What a histogram counts.
#[derive(Clone, Debug)]
pub struct Binning {
    /// The type in the input.
    pub item: ElementType,
    /// An expression, or declarations that have `map`.
    pub map: Option<Fragment>,
    /// The type that is binned: `u32`, `i32` or `f32`.
    pub key: ElementType,
}

impl Binning {
    /// Whether the bins are of one width, whose edges must be found first.
    pub fn is_even(&self) -> bool {
        self.key.scalar().is_some_and(ScalarType::is_float)
    }
}

/// The sizes to build `count_locally` in, by their most bins, fastest first.
pub fn local_bins(tuning: &Tuning) -> [u32; 2] {
    [SMALL_BYTES, RESIDENT_BYTES]
        .map(|bytes| 1 << (tuning.workgroup_bytes.min(bytes) / 4).max(1).ilog2())
}

/// Entry points `count_locally`, for up to `local_bins` bins, and `count_globally`. They take a
/// workgroup for each block, up to the shape's `spans`.
pub fn variant(tuning: &Tuning, binning: &Binning, local_bins: u32) -> Variant {
    let Binning { item, map, key } = binning;
    let hooks = (Program::default().with_element("item", item).with_element("key", key))
        .with_constant("LOCAL_BINS", local_bins)
        .with_flag("MERGES_RUNS", tuning.get(&MERGES_RUNS) != 0)
        .with_flag("IS_EVEN", binning.is_even())
        .with_flag("HAS_MAP", map.is_some());
    let map = map
        .as_ref()
        .map(|map| map.or_function("fn map(item: item::Type, index: u32) -> key::Type"));
    let hooks =
        with_users(hooks, map, [item], "import item::Type as Item; import key::Type as Operand;");
    let mut shape = Shape::plain(tuning, items_of_size(tuning.get(&ITEMS), item.size()));
    (shape.rounds, shape.spans) = (TILES, spans(tuning).min(MOST_WORKGROUPS));
    Variant::new("histogram/histogram", hooks, shape)
}

/// Entry point `find_edges`.
pub fn edges(tuning: &Tuning) -> Variant {
    Variant::new("histogram/find_edges", Program::default(), Shape::plain(tuning, 1))
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    for scalar in [ScalarType::U32, ScalarType::I32, ScalarType::F32] {
        let (key, map) =
            (ElementType::of(scalar), (scalar == ScalarType::I32).then(|| "-item".into()));
        let binning = Binning { item: key.clone(), map, key };
        for bins in local_bins(survey.tuning) {
            let name = format!("histogram, {}, {bins} bins", scalar.name());
            survey.add(name, variant(survey.tuning, &binning, bins));
        }
    }
    survey.add("find_edges", edges(survey.tuning));
}
