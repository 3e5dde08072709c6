// Where each cell begins among items that are sorted by cell: a search whose needles count up. Its work follows the
// cells, and not how the items fall among them.

import item::Type as Item;
import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::{grid_len, items_len, output_start};
import package::engine::input::{item_of, read_input};
import package::search::bisect::{Needles, Ranges, bisect};
import workgroup::THREADS;

// The cells that a thread looks for at a time.
@hook const ITEMS: u32;
// An item's cell. It runs many times for some items, and for most not at all.
@hook fn map(item: Item, index: u32) -> u32;
import user::map;

alias Needle = u32;

@group(0) @binding(1) var<storage, read_write> output: array<u32>;

fn is_before(place: u32, cell: Needle, among_samples: bool) -> bool {
    return map(item_of(read_input(place), place), place) < cell;
}

@compute @workgroup_size(THREADS)
fn find_offsets(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let first = workgroup_index(group) * THREADS * ITEMS + rank;
    if first >= grid_len() {
        return;
    }
    var cells: Needles;
    var ranges: Ranges;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        cells[k] = first + k * THREADS;
        ranges[k] = vec2(0u, items_len());
    }
    let found = bisect(cells, ranges, items_len(), false);
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        if cells[k] < grid_len() {
            output[output_start() + cells[k]] = found[k];
        }
    }
}
