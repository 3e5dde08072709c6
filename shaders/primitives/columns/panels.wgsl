// Scans a wide matrix in one pass. A workgroup takes a panel of neighbouring columns from top to bottom, a few short bands
// at a time, so it needs nothing from any other.

import item::Raw as RawItem;
import lanework::lib::grid::{Workgroup, workgroup_index};
import operator::{Tally, empty, join};
import package::columns::bands::{Tallies, matrix, place_of, read_item, row_count, tally_of, write_result};

// The rows in a band.
@hook const ITEMS: u32;
// A workgroup has a thread for each column of each band.
@hook const PANEL_COLUMNS: u32;
@hook const PANEL_BANDS: u32;

const THREADS = PANEL_COLUMNS * PANEL_BANDS;
const STEP = PANEL_BANDS * ITEMS;

// Steps take the two halves in turn, which spares each a barrier.
var<workgroup> band_totals: array<Tally, 2u * THREADS>;

alias Band = array<RawItem, ITEMS>;

// Past the last row, a band repeats it.
fn load_band(column: u32, first: u32, rows: u32) -> Band {
    var band: Band;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        band[k] = read_item(place_of(column, min(first + k, rows - 1u)));
    }
    return band;
}

fn running_totals(band: Band, column: u32, first: u32, rows: u32) -> Tallies {
    var running: Tallies;
    var total = empty();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        total = join(total, tally_of(band[k], column, min(first + k, rows - 1u)));
        running[k] = total;
    }
    return running;
}

// What lies above a thread's band in this step, and what lies in all of the step.
struct Joined {
    above: Tally,
    whole: Tally,
}

fn join_column(total: Tally, rank: u32, half: u32) -> Joined {
    band_totals[half + rank] = total;
    workgroupBarrier();
    var above = empty();
    var whole = empty();
    /* @unroll */ for (var band = 0u; band < PANEL_BANDS; band++) {
        if band == rank / PANEL_COLUMNS {
            above = whole;
        }
        whole = join(whole, band_totals[half + band * PANEL_COLUMNS + rank % PANEL_COLUMNS]);
    }
    return Joined(above, whole);
}

@compute @workgroup_size(THREADS)
fn scan_panels(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let rows = row_count();
    if workgroup_index(group) * PANEL_COLUMNS >= matrix().width || rows == 0u {
        return;
    }
    let own_column = workgroup_index(group) * PANEL_COLUMNS + rank % PANEL_COLUMNS;
    let column = min(own_column, matrix().width - 1u);
    let written_rows = select(0u, rows, column == own_column);

    var first = rank / PANEL_COLUMNS * ITEMS;
    var band = load_band(column, first, rows);
    var earlier_steps = empty();
    for (var step = 0u; step * STEP < rows; step++) {
        let running = running_totals(band, column, first, rows);
        // A multiprocessor may have only this workgroup, so the next loads must be under way while it waits and stores.
        band = load_band(column, first + STEP, rows);
        let joined = join_column(running[ITEMS - 1u], rank, step % 2u * THREADS);
        let above = join(earlier_steps, joined.above);
        var before = above;
        /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
            let after = join(above, running[k]);
            if first + k < written_rows {
                write_result(column, first + k, before, after);
            }
            before = after;
        }
        earlier_steps = join(earlier_steps, joined.whole);
        first += STEP;
    }
}
