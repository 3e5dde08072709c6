//! Reduction into bins.

mod lanes;

use lanework_shaders::Program;
use lanework_shaders::authoring::DeviceClass::{Cpu, Nvidia};
use lanework_shaders::authoring::{ElementType, Knob, ScalarType, Tuning};

use crate::engine::Fold;
use crate::histogram::Binning;
use crate::table::{Access, Others, column};
use crate::users::with_users;
use crate::variant::{RESIDENT_BYTES, held_size, items_of_size, threads};
use crate::{Shape, Survey, Variant};
use lanes::Lanes;

/// Items of 4 bytes that a thread loads at a time.
pub const ITEMS: Knob =
    Knob::new("bin_items", 8, |n| (1..=16).contains(&n)).on(Cpu, 2).at_most_for_slow_compiler(2);
/// The most workgroups. Each ends by adding its bins to the result.
pub const WORKGROUPS: Knob =
    Knob::new("bin_workgroups", 1024, |n| (1..=4096).contains(&n)).on(Nvidia, 1056).on(Cpu, 256);
pub(crate) const KNOBS: [Knob; 2] = [ITEMS, WORKGROUPS];

/// How the items get to their bins.
#[derive(Clone, Copy, Debug)]
pub enum Method {
    /// Entry points `add_locally`, `add_by_slots` and `finish_bins`.
    Atomics {
        /// The words of scratch for each bin.
        stride: u32,
        /// The totals that `add_locally` has room for.
        local_totals: u32,
    },
    /// Entry points `total_spans`, for as many bins as it has threads, and `join_spans`.
    Owners {
        /// Whether a bin may have several.
        commutes: bool,
    },
}

/// Either method takes a workgroup for each block, up to the shape's `spans`.
pub fn variant(tuning: &Tuning, binning: &Binning, fold: &Fold) -> (Variant, Method) {
    let (fold, bytes) = (&fold.unsegmented(), tuning.workgroup_bytes.min(RESIDENT_BYTES));
    let (tally, Binning { item, map, key, .. }) = (fold.tally(), binning);
    let prelude = "import item::Type as Item; import key::Type as Operand;";
    let hooks = (fold.program_as_typed(Some(key)).with_all(binning.hooks()))
        .with_flag("MAPS_KEYS", map.is_some());
    let hooks = match binning.map() {
        Some(map) => hooks.with_module("keyed", with_users(Program::default(), [map], [], prelude)),
        None => hooks.with_module("keys", column(Some(key), 97, Access::Read)),
    };
    let items = items_of_size(tuning.get(&ITEMS), item.size().max(tally.size()));
    let lanes = Lanes::of(fold).filter(|lanes| 8 * lanes.stride() < bytes / 4);
    let (path, hooks, mut shape, method) = match lanes {
        Some(lanes) => {
            // A slot also says whose it is.
            let (stride, slots) =
                (lanes.stride(), 1u32 << (bytes / 4 / (lanes.stride() + 1)).ilog2().min(10));
            let local_totals = (bytes / 4 - slots.next_multiple_of(4)) / 4 * 4 / stride;
            let hooks = (hooks.with_constant("STRIDE", stride).with_constant("SLOTS", slots))
                .with_module("local", lanes.module(local_totals * stride))
                .with_module("global", lanes.module(0));
            (
                "into_bins/atomics",
                hooks,
                Shape::plain(tuning, items),
                Method::Atomics { stride, local_totals },
            )
        }
        None => {
            let mut threads = threads(tuning);
            while threads > 16 && threads * (held_size(&tally) + threads.max(32) / 8) > bytes {
                threads /= 2;
            }
            let shape = Shape::carrying(tuning, threads, items.div_ceil(2), tally.words())
                .without_subgroups();
            ("into_bins/owners", hooks, shape, Method::Owners { commutes: fold.commutes() })
        }
    };
    (shape.rounds, shape.spans) = (4, tuning.get(&WORKGROUPS).min(tuning.most_workgroups));
    let has_edges = binning.is_listed || binning.has_floats();
    let bindings =
        1 + u32::from(has_edges) + u32::from(map.is_none()) + u32::from(fold.flagging().is_some());
    let others = Others { bindings, sources: fold.sources().chain(map).collect(), result: None };
    (Variant::new(path, hooks, shape).reading(tuning, item, others), method)
}

pub(crate) fn survey(survey: &mut Survey<'_>) {
    survey.add_each("reduce_into_bins", |tuning, fold| {
        let (item, is_mapped) = (fold.item.clone(), fold.item.size() == 16);
        let key = ElementType::of(if is_mapped { ScalarType::F32 } else { ScalarType::U16 });
        let binning =
            Binning { item, map: is_mapped.then(|| "item.x".into()), key, is_listed: is_mapped };
        variant(tuning, &binning, fold).0
    });
}
