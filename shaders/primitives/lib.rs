#![doc = include_str!("README.md")]

#[path = "by_key/recipe.rs"]
pub mod by_key;
#[path = "columns/recipe.rs"]
pub mod columns;
#[path = "compact/recipe.rs"]
pub mod compact;
pub mod engine;
#[path = "expand/recipe.rs"]
pub mod expand;
#[path = "histogram/recipe.rs"]
pub mod histogram;
#[path = "indirect/recipe.rs"]
pub mod indirect;
#[path = "into_bins/recipe.rs"]
pub mod into_bins;
#[path = "iota/recipe.rs"]
pub mod iota;
#[path = "merge/recipe.rs"]
pub mod merge;
#[path = "merge_sort/recipe.rs"]
pub mod merge_sort;
#[path = "moves/recipe.rs"]
pub mod moves;
#[path = "reduce/recipe.rs"]
pub mod reduce;
#[path = "run_length/recipe.rs"]
pub mod run_length;
#[path = "scan/recipe.rs"]
pub mod scan;
#[path = "search/recipe.rs"]
pub mod search;
#[path = "segmented/recipe.rs"]
pub mod segmented;
#[path = "sort/recipe.rs"]
pub mod sort;
#[path = "sort_by/recipe.rs"]
pub mod sort_by;
mod survey;
#[path = "table/recipe.rs"]
pub mod table;
#[path = "top_k/recipe.rs"]
pub mod top_k;
#[path = "transform/recipe.rs"]
pub mod transform;
mod users;
mod variant;

use lanework_shaders::authoring::{Knob, Package};

pub use survey::Survey;
pub use users::USERS_MODULE;
pub use variant::{Shape, THREADS, Variant};

/// The WGSL of every primitive.
pub static SHADERS: Package = lanework_shaders::include_package!("shaders/primitives":
    "by_key/reduce_by_key", "by_key/scan_by_key",
    "columns/bands", "columns/columns", "columns/panels",
    "compact/compact", "compact/packed", "compact/partition", "compact/selection",
    "engine/blocks", "engine/collective", "engine/count", "engine/emit", "engine/filter", "engine/input", "engine/items",
    "engine/keys", "engine/mapped", "engine/operand", "engine/output", "engine/quads", "engine/results", "engine/resume",
    "engine/segment_runs", "engine/segments", "engine/several",
    "engine/single_pass", "engine/span_totals", "engine/spans", "engine/stage", "engine/tiles",
    "engine/totals", "engine/tree", "engine/unique_keys", "engine/values",
    "expand/expand",
    "histogram/bins", "histogram/find_edges", "histogram/histogram", "histogram/hot_bins",
    "indirect/indirect",
    "into_bins/atomics", "into_bins/cells", "into_bins/exact", "into_bins/owners", "into_bins/runs",
    "iota/iota",
    "merge/merge", "merge/path",
    "merge_sort/batch", "merge_sort/compare", "merge_sort/levels", "merge_sort/merge_sort",
    "merge_sort/stage", "merge_sort/store", "merge_sort/tile",
    "moves/elements", "moves/moves",
    "reduce/dealt", "reduce/reduce",
    "run_length/run_length",
    "scan/scan",
    "search/bisect", "search/cell_offsets", "search/needle_segments", "search/search",
    "segmented/cuts", "segmented/mark_cuts", "segmented/narrow_rows", "segmented/path", "segmented/pick_totals",
    "segmented/reduce_tile", "segmented/segmented_reduce", "segmented/segmented_scan", "segmented/tile_cuts",
    "sort/ballots", "sort/digits", "sort/exchange", "sort/keys", "sort/look_back", "sort/order", "sort/other_keys",
    "sort/params", "sort/passes", "sort/payload", "sort/plan_segments", "sort/rank", "sort/segments",
    "sort/store", "sort/sweep", "sort/sweep_plan", "sort/teams", "sort/threads", "sort/tile", "sort/verify",
    "sort_by/gather_keys",
    "table/column", "table/pool",
    "top_k/groups", "top_k/places", "top_k/select", "top_k/short_segments", "top_k/threshold", "top_k/winners",
    "transform/transform",
);

/// How each primitive adds its variants to a survey.
pub const PRIMITIVES: [fn(&mut Survey<'_>); 20] = [
    reduce::survey,
    scan::survey,
    by_key::survey,
    segmented::survey,
    compact::survey,
    run_length::survey,
    histogram::survey,
    into_bins::survey,
    sort::survey,
    sort_by::survey,
    merge_sort::survey,
    top_k::survey,
    merge::survey,
    search::survey,
    expand::survey,
    columns::survey,
    transform::survey,
    indirect::survey,
    moves::survey,
    iota::survey,
];

/// Every primitive's knobs.
pub fn knobs() -> Vec<Knob> {
    let own = [
        THREADS,
        compact::PARTITION_THREADS,
        reduce::ITEMS,
        reduce::SPANS,
        reduce::ORDERED_SPANS,
        moves::ITEMS,
        iota::ITEMS,
        expand::ITEMS,
    ];
    let sorts = [&sort::KNOBS[..], &sort::sweep::KNOBS, &merge_sort::KNOBS, &top_k::KNOBS].concat();
    [
        &own[..],
        &engine::KNOBS,
        &segmented::KNOBS,
        &histogram::KNOBS,
        &into_bins::KNOBS,
        &search::KNOBS,
        &columns::KNOBS,
        &sorts,
    ]
    .concat()
}
