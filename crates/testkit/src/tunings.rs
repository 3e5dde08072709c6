//! Tunings under which small inputs reach every branch.

use lanework_recipes::sort::sweep;
use lanework_recipes::{
    THREADS, columns, engine, expand, histogram, iota, merge_sort, moves, reduce, search,
    segmented, sort, top_k,
};
use lanework_shaders::CodePath;
use lanework_shaders::authoring::Tuning;

/// Tiles so small that a few thousand items reach several levels of the tree, spans of many blocks, and
/// sorts of many tiles.
pub fn shrink(tuning: &mut Tuning) {
    tuning.set(&THREADS, if tuning.path == CodePath::Tuned { 32 } else { 16 });
    for items in
        [engine::SCAN_ITEMS, reduce::ITEMS, segmented::ITEMS, histogram::ITEMS, sort::ITEMS]
    {
        tuning.set(&items, 3);
    }
    tuning.set(&moves::ITEMS, 2).set(&iota::ITEMS, 2);
    tuning.set(&engine::SPANS, 19).set(&engine::TWO_PASS_BYTES, 1600);
    tuning
        .set(&engine::PASS_ITEMS, 3)
        .set(&engine::WIDE_RUN_BYTES, 80)
        .set(&engine::PASS_WORKGROUPS, 3)
        .set(&engine::TURNS, 5);
    // Every device then runs both kinds of histogram. Only the tests of long sorts compile those.
    let merges_runs = tuning.get(&histogram::MERGES_RUNS);
    tuning.set(&histogram::MERGES_RUNS, 1 - merges_runs).set(&sort::LONG_ITEMS, 0);
    for items in [merge_sort::ITEMS, merge_sort::ONE_TILE_ITEMS, top_k::ITEMS] {
        tuning.set(&items, 3);
    }
    tuning.set(&expand::ITEMS, 3).set(&columns::ITEMS, 3).set(&columns::STRIPS, 500);
    tuning.set(&columns::PANEL_COLUMNS, 4).set(&columns::PANEL_BANDS, 3).set(&columns::PANELS, 5);
    tuning.set(&search::ITEMS, 2).set(&search::CACHED_BYTES, 400).set(&search::MANY_NEEDLES, 100);
    tuning.set(&top_k::BLOCK_TILES, 4).set(&top_k::GROUP_ROUNDS, 2);
    // Every device with subgroups then sweeps, and half its threads look after no digit.
    tuning.set(&sweep::THREADS, 64).set(&sweep::DIGIT_BITS, 5).set(&sweep::ITEMS, 2);
    tuning.set(&sweep::WINDOW, 3).set(&sweep::COUNTERS, 5);
}

/// Small tiles, of which four blocks in every 32 never publish their total. Three of those are last
/// children, so parents and grandparents go missing too.
pub fn stall(tuning: &mut Tuning) {
    shrink(tuning);
    tuning.set(&engine::STALLED_BLOCKS, 1 << 1 | 1 << 7 | 1 << 15 | 1 << 31);
}
