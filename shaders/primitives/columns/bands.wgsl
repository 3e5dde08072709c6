// How the rows of a matrix are dealt out. They are cut into bands, and a thread takes one column of one band, so that
// neighbouring threads read neighbouring items.

import item::Raw as RawItem;
import linker::{column_params, items_len};
import operator::Tally;
import package::engine::{input::item_of, operand::tally_at as tally_of_item};

// The rows that a thread loads at a time.
@hook const ITEMS: u32;
// Item `i`, from wherever the primitive has it.
@hook fn read_item(i: u32) -> RawItem;

struct ColumnParams {
    width: u32,
    // How far each row begins after the last.
    pitch: u32,
    bands: u32,
    inclusive: u32,
}

struct Strip {
    column: u32,
    band: u32,
    // Its rows.
    first: u32,
    end: u32,
}

alias Tallies = array<Tally, ITEMS>;

fn matrix() -> ColumnParams {
    return column_params();
}

fn strip_count() -> u32 {
    return matrix().width * matrix().bands;
}

fn strip_at(index: u32) -> Strip {
    // The last row needs no padding, and one that a GPU length cuts short is left out.
    let rows = (items_len() + matrix().pitch - matrix().width) / matrix().pitch;
    let each = (rows + matrix().bands - 1u) / matrix().bands;
    let band = index / matrix().width;
    return Strip(index % matrix().width, band, min(band * each, rows), min((band + 1u) * each, rows));
}

fn place_of(strip: Strip, row: u32) -> u32 {
    return row * matrix().pitch + strip.column;
}

fn tally_at(strip: Strip, row: u32) -> Tally {
    let i = place_of(strip, row);
    return tally_of_item(item_of(read_item(i), i), i, row);
}

fn tallies_from(strip: Strip, row: u32) -> Tallies {
    var tallies: Tallies;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        tallies[k] = tally_at(strip, row + k);
    }
    return tallies;
}
