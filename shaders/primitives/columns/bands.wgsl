// How the rows of a matrix are dealt out. They are cut into bands, and a thread takes one column of one band, so that
// neighbouring threads read neighbouring items.

import item::Raw as RawItem;
import linker::{column_params, items_len};
import operator::Tally;
import package::engine::{input::item_of, operand::tally_at as tally_of_item, output::write_output};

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

// The last row needs no padding, and one that a GPU length cuts short is left out.
fn row_count() -> u32 {
    return (items_len() + matrix().pitch - matrix().width) / matrix().pitch;
}

fn strip_at(index: u32) -> Strip {
    let rows = row_count();
    let each = (rows + matrix().bands - 1u) / matrix().bands;
    let band = index / matrix().width;
    return Strip(index % matrix().width, band, min(band * each, rows), min((band + 1u) * each, rows));
}

fn place_of(column: u32, row: u32) -> u32 {
    return row * matrix().pitch + column;
}

fn tally_of(raw: RawItem, column: u32, row: u32) -> Tally {
    let i = place_of(column, row);
    return tally_of_item(item_of(raw, i), i, row);
}

fn tally_at(strip: Strip, row: u32) -> Tally {
    return tally_of(read_item(place_of(strip.column, row)), strip.column, row);
}

fn tallies_from(strip: Strip, row: u32) -> Tallies {
    var tallies: Tallies;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        tallies[k] = tally_at(strip, row + k);
    }
    return tallies;
}

fn write_result(column: u32, row: u32, before: Tally, after: Tally) {
    var result = before;
    if matrix().inclusive != 0u {
        result = after;
    }
    write_output(place_of(column, row), result);
}
