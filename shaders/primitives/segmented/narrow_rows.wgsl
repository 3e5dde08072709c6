// Rows of a few items, each of which one thread joins alone.

import item::Raw as RawItem;
import lanework::lib::grid::{Workgroup, workgroup_index};
import operator::{Tally, empty, join};
import package::engine::{input::read_input, mapped::tally_of_item, output::write_output};
import package::segmented::cuts::{row_count, row_width};
import workgroup::THREADS;

// The rows that a thread takes, so that its loads overlap.
@hook const ROWS: u32;

@compute @workgroup_size(THREADS)
fn reduce_narrow_rows(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let first = workgroup_index(group) * THREADS * ROWS + rank;
    if first >= row_count() {
        return;
    }
    var totals: array<Tally, ROWS>;
    /* @unroll */ for (var n = 0u; n < ROWS; n++) {
        totals[n] = empty();
    }
    for (var column = 0u; column < row_width(); column++) {
        var items: array<RawItem, ROWS>;
        /* @unroll */ for (var n = 0u; n < ROWS; n++) {
            items[n] = read_input(index_of(first + n * THREADS, column));
        }
        /* @unroll */ for (var n = 0u; n < ROWS; n++) {
            totals[n] = join(totals[n], tally_of_item(items[n], index_of(first + n * THREADS, column)));
        }
    }
    /* @unroll */ for (var n = 0u; n < ROWS; n++) {
        if first + n * THREADS < row_count() {
            write_output(first + n * THREADS, totals[n]);
        }
    }
}

fn index_of(row: u32, column: u32) -> u32 {
    return min(row, row_count() - 1u) * row_width() + column;
}
