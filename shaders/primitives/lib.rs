#![doc = include_str!("README.md")]

#[path = "by_key/recipe.rs"]
pub mod by_key;
#[path = "compact/recipe.rs"]
pub mod compact;
pub mod engine;
#[path = "histogram/recipe.rs"]
pub mod histogram;
#[path = "iota/recipe.rs"]
pub mod iota;
#[path = "moves/recipe.rs"]
pub mod moves;
#[path = "reduce/recipe.rs"]
pub mod reduce;
#[path = "run_length/recipe.rs"]
pub mod run_length;
#[path = "scan/recipe.rs"]
pub mod scan;
#[path = "segmented/recipe.rs"]
pub mod segmented;
#[path = "sort/recipe.rs"]
pub mod sort;
mod survey;
mod users;
mod variant;

use lanework_shaders::authoring::{Knob, Package};

pub use survey::Survey;
pub use users::USERS_MODULE;
pub use variant::{Shape, THREADS, Variant};

/// The WGSL of every primitive.
pub static SHADERS: Package = lanework_shaders::include_package!("shaders/primitives":
    "by_key/reduce_by_key", "by_key/scan_by_key",
    "compact/compact", "compact/packed", "compact/partition", "compact/selection",
    "engine/blocks", "engine/collective", "engine/count", "engine/emit", "engine/input", "engine/items", "engine/keys",
    "engine/mapped", "engine/output", "engine/quads", "engine/segment_runs", "engine/segments",
    "engine/single_pass", "engine/span_totals", "engine/spans", "engine/stage", "engine/tiles",
    "engine/totals", "engine/tree", "engine/values",
    "histogram/bins", "histogram/find_edges", "histogram/histogram", "histogram/hot_bins",
    "iota/iota",
    "moves/elements", "moves/moves",
    "reduce/reduce",
    "run_length/run_length",
    "scan/scan",
    "segmented/cuts", "segmented/mark_cuts", "segmented/narrow_rows", "segmented/path",
    "segmented/reduce_tile", "segmented/segmented_reduce", "segmented/segmented_scan", "segmented/tile_cuts",
    "sort/keys", "sort/one_tile", "sort/passes", "sort/payload", "sort/rank", "sort/sort",
);

/// How each primitive adds its variants to a survey.
pub const PRIMITIVES: [fn(&mut Survey<'_>); 10] = [
    reduce::survey,
    scan::survey,
    by_key::survey,
    segmented::survey,
    compact::survey,
    run_length::survey,
    histogram::survey,
    sort::survey,
    moves::survey,
    iota::survey,
];

/// Every primitive's knobs.
pub fn knobs() -> Vec<Knob> {
    let own = [THREADS, reduce::ITEMS, reduce::SPANS, moves::ITEMS, iota::ITEMS];
    [&own[..], &engine::KNOBS, &segmented::KNOBS, &histogram::KNOBS, &sort::KNOBS].concat()
}
